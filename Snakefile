include: "workflow/Snakefile"


# An included file's default target does not count.
rule benchmark:
    input:
        rules.all.input,
    localrule: True
    default_target: True
