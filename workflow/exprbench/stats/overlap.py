"""When two lists of genes have too little in common to work with."""

from exprbench.errors import CannotFit

# Mouse and human symbols match by chance in under 1% of genes. The shorter list sets the scale,
# so a panel or a few gene sets pass against a whole genome.
_LEAST_SHARE = 0.05


def is_sliver(n_shared: int, n_own: int, n_other: int) -> bool:
    return n_shared < max(1, _LEAST_SHARE * min(n_own, n_other))


def require_overlap(n_shared: int, n_own: int, n_other: int, other: str) -> None:
    """Raise `CannotFit` if the target's genes and those of `other` share only a sliver."""
    if not n_shared:
        raise CannotFit(f"no gene in common with {other}")
    if is_sliver(n_shared, n_own, n_other):
        raise CannotFit(
            f"only {n_shared:,} of {n_own:,} genes in common with {other}: "
            "check that the species and the kind of identifier are the same"
        )
