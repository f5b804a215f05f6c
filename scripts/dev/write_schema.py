"""Write the config's JSON schema, which editors use to complete and check a config."""

from exprbench.config.experiment import Config
from exprbench.paths import ROOT
from exprbench.tables import write_json

write_json(Config.model_json_schema(), ROOT / "workflow/schemas/config.schema.json")
