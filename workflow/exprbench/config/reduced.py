"""The config that is left when some datasets are unavailable, and stand-ins have taken their places."""

from collections.abc import Collection, Iterable
from typing import Any

from exprbench.config.methods import expand

Config = dict[str, Any]


def _places(config: Config, unavailable: Collection[str]) -> dict[str, str]:
    """Map each dataset that is to be had, itself or through its stand-in, to the one that will be read."""
    stand_ins = config["stand_ins"]
    wanted = (name for name in config["datasets"] if name not in stand_ins.values())
    places = {name: stand_ins.get(name, name) if name in unavailable else name for name in wanted}
    return {name: place for name, place in places.items() if place not in unavailable}


def without_datasets(config: Config, unavailable: Collection[str]) -> Config:
    """Return a copy that names only what can run. `stand_ins` keeps the pairs in force."""
    places = _places(config, unavailable)

    def placed(names: Iterable[str]) -> list[str]:
        return [places[name] for name in names if name in places]

    def moved(items: list[Config], *keys: str) -> list[Config]:
        left = (item for item in items if all(item[key] in places for key in keys))
        return [item | {key: places[item[key]] for key in keys} for item in left]

    def reduced(block: str | Config) -> list[str | Config]:
        """A method goes when all its targets, or all the cohorts that it borrows from, are gone."""
        if isinstance(block, str):
            return [block]
        if "targets" in block:
            block = block | {"targets": placed(block["targets"])}
        if "dataset_params" in block:
            own = block["dataset_params"]
            block = block | {
                "dataset_params": {places[name]: own[name] for name in own if name in places} | own
            }
        if "from" in block.get("unlabelled", {}):
            block = block | {
                "unlabelled": block["unlabelled"] | {"from": placed(block["unlabelled"]["from"])}
            }
        return [] if [] in (block.get("targets"), block.get("unlabelled", {}).get("from")) else [block]

    methods = [left for block in config["methods"] for left in reduced(block)]
    ids = {variant.id for block in methods for variant in expand(block, config)}
    left: Config = config | {
        "datasets": {place: config["datasets"][place] for place in places.values()},
        "stand_ins": {name: place for name, place in places.items() if name != place},
        "methods": methods,
        "apply": moved(config["apply"], "train", "to"),
        "heat_maps": [item for item in moved(config["heat_maps"], "dataset") if item["method"] in ids],
    }
    families = [
        spec["family"]
        for spec in left["datasets"].values()
        if "family" in spec and spec.get("label") != "none"
    ]
    if len(families) == len(set(families)):
        left["analyses"] = [name for name in config["analyses"] if name != "cross_study"]
    for key in config.keys() & {"comparisons", "transfer_counts"}:
        left[key] = [pair for pair in config[key] if ids.issuperset(pair)]
    return left | ({"targets": placed(config["targets"])} if "targets" in config else {})
