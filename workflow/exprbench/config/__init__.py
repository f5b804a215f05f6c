"""Typed settings, and nothing else. Every stage may import this one."""
