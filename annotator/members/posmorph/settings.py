from dataclasses import asdict, dataclass

from annotator.errors import GaryeoError


@dataclass(frozen=True)
class Settings:
    """The defaults suit two cores. The paper has two transformer layers and a width of 768."""

    width: int = 160
    heads: int = 4
    # On tens of thousands of eojeols, attention costs time and gains nothing.
    transformer_layers: int = 0
    lstm_layers: int = 1
    lstm_width: int = 160
    dropout: float = 0.4
    feature_dropout: float = 0.2
    hint_dropout: float = 0.25
    learning_rate: float = 0.006
    # For these two, zero chooses by the amount of gold.
    batch_syllables: int = 0
    epochs: int = 0
    seed: int = 0

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            is_share = "dropout" in name
            may_be_zero = is_share or name in (
                "transformer_layers",
                "batch_syllables",
                "epochs",
                "seed",
            )
            if not 0 <= value < (1 if is_share else 100_000) or not (value or may_be_zero):
                raise GaryeoError(f"The tagger's {name} cannot be {value}.")
        if self.width % self.heads:
            raise GaryeoError("The tagger's width must be a multiple of its heads.")
