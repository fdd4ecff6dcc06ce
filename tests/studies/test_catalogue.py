import pytest

from cryptoenergy.errors import InputError
from cryptoenergy.studies.catalogue import algorithms, lookup


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("aes/cbc/pkcs7padding", "AES/CBC/PKCS5Padding"),
        ("AES-GCM", "AES/GCM/NoPadding"),
        ("3DES/CBC/PKCS5Padding", "DESede/CBC/PKCS5Padding"),
        ("ChaCha20/Poly1305/NoPadding", "ChaCha20-Poly1305"),
        ("ARCFOUR", "RC4"),
        ("sha256", "SHA-256"),
        ("SHA256WITHRSAANDMGF1", "SHA256withRSA/PSS"),
        ("HMAC-SHA512", "HmacSHA512"),
        ("RSA/NONE/NoPadding", "RSA/NONE/NoPadding"),
        ("pbkdf2:Iterations=1000", "PBKDF2WithHmacSHA256:iterations=1000"),
        ("PBKDF2:iterations=600000", "PBKDF2WithHmacSHA256"),
    ],
)
def test_each_spelling_maps_to_one_name(typed, name):
    assert lookup(typed).name == name


def test_no_name_belongs_to_two_algorithms():
    for algorithm in algorithms():
        assert {lookup(name).name for name in (algorithm.name, *algorithm.aliases)} == {algorithm.name}


@pytest.mark.parametrize(
    ("name", "key_bits", "strength", "standing"),
    [
        ("AES/GCM/NoPadding", 128, 128, "recommended"),
        ("AES/GCM/NoPadding", None, 256, "recommended"),
        ("AES/CBC/PKCS5Padding", 256, 256, "legacy"),
        ("AES/ECB/PKCS5Padding", 256, 256, "broken"),
        ("AES", 256, 256, "broken"),
        ("Twofish/GCM/NoPadding", 256, 256, "legacy"),
        ("DESede/CBC/PKCS5Padding", 112, 80, "broken"),
        ("RSA/ECB/NoPadding", 3072, 128, "broken"),
        ("RSA-OAEP", 512, 56, "broken"),
        ("RSA-OAEP", 1024, 80, "legacy"),
        ("RSA-OAEP", 4096, 128, "recommended"),
        ("SHA1withRSA", 3072, 63, "broken"),
        ("SHA256withECDSA", 521, 128, "recommended"),
        ("HmacSHA1", None, 128, "legacy"),
        ("HmacSHA256", 64, 64, "broken"),
        ("ML-KEM-768", None, 192, "recommended"),
        ("Argon2id:memory_kib=64", None, 256, "legacy"),
    ],
)
def test_an_algorithm_is_as_good_as_its_weakest_part(name, key_bits, strength, standing):
    assert (lookup(name).strength_bits(key_bits), lookup(name).standing(key_bits)) == (strength, standing)


def test_making_a_key_is_judged_by_the_key_alone():
    assert lookup("AES").standing(256, "keygen") == "recommended"
    assert lookup("SHA1withRSA").standing(2048, "keygen") == "recommended"
    assert lookup("RSA").standing(512, "keygen") == "broken"


def test_every_algorithm_has_a_strength_a_source_and_a_reason_for_a_low_standing():
    for algorithm in algorithms():
        assert algorithm.strength_bits(), algorithm.name
        assert any(rating.source for rating in (algorithm.key_rating, *algorithm.ratings)), algorithm.name
        assert bool(algorithm.concerns()) == (algorithm.standing() != "recommended"), algorithm.name


def test_the_get_instance_line_names_the_service():
    assert lookup("ecdsa").get_instance == 'Signature.getInstance("SHA256withECDSA")'
    assert lookup("PBKDF2:iterations=9").get_instance == 'SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")'


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("PBKDF2:rounds=5", "Its settings are iterations"),
        ("PBKDF2:iterations=0", "from 1 to"),
        ("scrypt:memory_kib=1000", "power of two"),
        ("SHA-256:iterations=5", "It has none"),
    ],
)
def test_a_bad_cost_is_refused(name, message):
    with pytest.raises(InputError, match=message):
        lookup(name)
