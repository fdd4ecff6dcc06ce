"""What the catalogue knows of one algorithm."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

Standing = Literal["recommended", "legacy", "broken"]
STANDINGS: tuple[Standing, ...] = ("recommended", "legacy", "broken")

GOALS = {
    "encrypt": ("Cipher", ("encrypt", "decrypt")),
    "sign": ("Signature", ("sign", "verify")),
    "mac": ("Mac", ("mac",)),
    "digest": ("MessageDigest", ("digest",)),
    "agree": ("KeyAgreement", ("agree",)),
    "encapsulate": ("KEM", ("encapsulate", "decapsulate")),
    "derive": ("SecretKeyFactory", ("derive",)),
    "keygen": ("KeyPairGenerator", ("keygen",)),
}
"""Each goal's JCA service, and its usual operations."""
GENERATING = ("keygen", "paramgen")
OPERATIONS = tuple(dict.fromkeys([*GENERATING, *(name for _, names in GOALS.values() for name in names)]))
WITH_PAYLOAD = ("encrypt", "decrypt", "sign", "verify", "mac", "digest")

_LEAST_SOUND_BITS = 112
_LEAST_LEGACY_BITS = 80


@dataclass(frozen=True)
class Rating:
    """The judgement on one part of an algorithm: its key, mode, digest or padding."""

    standing: Standing = "recommended"
    note: str = ""
    source: str = ""
    strength_bits: int | None = None


@dataclass(frozen=True)
class Algorithm:
    name: str
    goal: str
    """One of `GOALS`."""
    operations: tuple[str, ...]
    usual_operations: tuple[str, ...]
    key_sizes: Sequence[int] = ()
    """Empty where there is no key, or the name fixes it."""
    default_key_bits: int | None = None
    key_strengths: Mapping[int, int] = field(default_factory=dict)
    """The strength from each key size up. Empty where a key is as strong as it is long."""
    key_rating: Rating = Rating()
    ratings: tuple[Rating, ...] = ()
    authenticated: bool = False
    block_bits: int | None = None
    cipher_rounds: Mapping[int, int] = field(default_factory=dict)
    min_operations: Mapping[str, Mapping[int, int]] = field(default_factory=dict)
    costs: Mapping[str, int] = field(default_factory=dict)
    """A password hash's work factors."""
    fields: Mapping[str, str] = field(default_factory=dict)
    """What the engine needs to know, such as the `names` to try."""
    aliases: tuple[str, ...] = ()

    @property
    def get_instance(self) -> str:
        """The line of Java that gets it. A cell's `jca_name` fact says how that cell's provider spells the name."""
        return f'{GOALS[self.goal][0]}.getInstance("{self.fields["names"].split(",")[0]}")'

    def strength_bits(self, key_bits: int | None = None) -> int | None:
        """Bits of security against the best classical attack on its weakest part."""
        key_bits = key_bits or self.default_key_bits
        limits = [rating.strength_bits for rating in self.ratings]
        if key_bits and self.key_sizes:
            limits.append(at_key_size(self.key_strengths, key_bits) or min(key_bits, 256))
        return min((limit for limit in limits if limit), default=None)

    def standing(self, key_bits: int | None = None, operation: str | None = None) -> Standing:
        """The lowest standing among its parts. Making a key is judged by the key alone."""
        return max((rating.standing for rating in self._ratings(key_bits, operation)), key=STANDINGS.index)

    def concerns(self, key_bits: int | None = None, operation: str | None = None) -> list[str]:
        """Why it is not recommended."""
        return [rating.note for rating in self._ratings(key_bits, operation) if rating.note]

    def rounds(self, key_bits: int) -> int | None:
        return at_key_size(self.cipher_rounds, key_bits)

    def _ratings(self, key_bits: int | None, operation: str | None) -> list[Rating]:
        judged = replace(self, ratings=()) if operation in GENERATING else self
        ratings = [self.key_rating, *judged.ratings]
        strength = judged.strength_bits(key_bits)
        if strength and strength < _LEAST_SOUND_BITS:
            standing: Standing = "legacy" if strength >= _LEAST_LEGACY_BITS else "broken"
            ratings.append(Rating(standing, f"it gives only {strength} bits of security"))
        return ratings


def at_key_size(steps: Mapping[int, int], key_bits: int) -> int | None:
    """The value of the highest step that the key size reaches."""
    return steps.get(max((size for size in steps if size <= key_bits), default=0))
