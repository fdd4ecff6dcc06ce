import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cryptoenergy.errors import InputError
from cryptoenergy.meters.profiles.library import load_profile
from cryptoenergy.meters.profiles.policies import Policy, bind
from cryptoenergy.meters.profiles.profile import ProfileError, Usage, energy_j
from cryptoenergy.meters.profiles.vendor import BATTERY_VOLTS, read_vendor_profile
from tests.rig.profile import dump, resource_apk

TIDY = {
    "cpu.clusters.cores": [4, 2],
    "cpu.active": 8,
    "cpu.cluster_power.cluster1": 3,
    "cpu.core_speeds.cluster0": [300_000, 900_000, 1_500_000],
    "cpu.core_power.cluster0": [10, 20, 40],
    "cpu.core_speeds.cluster1": [800_000, 2_400_000],
    "cpu.core_power.cluster1": [60, 300],
}


def xml(values):
    entries = (
        f'<array name="{key}">{"".join(f"<value>{item}</value>" for item in value)}</array>'
        if isinstance(value, list)
        else f'<item name="{key}">{value}</item>'
        for key, value in values.items()
    )
    return f'<?xml version="1.0" encoding="utf-8"?>\n<device name="Android">{"".join(entries)}</device>'.encode()


def read(data):
    return read_vendor_profile(data, "test", "a test")


def milliamps(watts):
    return round(watts / BATTERY_VOLTS * 1000, 4)


def test_the_two_values_of_aosps_calculator_test():
    values = {"cpu.active": 720, "cpu.scaling_policy_power.policy0": 360, "cpu.scaling_policy_power.policy2": 480}
    values |= {"cpu.scaling_step_power.policy0": [300, 400], "cpu.scaling_step_power.policy2": [500, 600]}
    profile = bind(read(xml(values)), [Policy([0, 1], [100, 200]), Policy([2, 3], [300, 400])])
    steps = [(0, 100), (0, 200), (1, 300), (1, 400)]
    first = Usage(1.111, {0: 1.111, 1: 2.222}, dict(zip(steps, [1.1, 0.011, 2.2, 0.022], strict=True)))
    second = Usage(3.333, {0: 3.333, 1: 4.444}, dict(zip(steps, [3.3, 0.033, 4.4, 0.044], strict=True)))
    milliamp_hours = [energy_j(profile, used) / BATTERY_VOLTS / 3.6 for used in (first, second)]
    assert milliamp_hours == pytest.approx([1.031677, 2.489544], abs=1e-5)


@pytest.mark.parametrize("name", ["aosp13_unit_test.xml", "aosp13_unit_test.axml"])
def test_aosps_test_profile(real, name):
    profile = load_profile(real / "power_profile" / name)
    assert milliamps(profile.active_w) == 2.55
    assert [(c.first_core, milliamps(c.cluster_w), milliamps(c.watts[-1])) for c in profile.clusters] == [
        (0, 2.11, 30),
        (4, 2.22, 60),
    ]


# For each cluster: its cores, its steps, and the top step's kHz and mA.
READ = {
    "dumpsys_tensor.txt": [(4, 12, 1950000, 47.41), (3, 17, 2600000, 124.9), (1, 18, 3105000, 253.83)],
    "galaxy_s10plus_beyond2lte.xml": [(4, 13, 1950000, 109), (2, 17, 2314000, 382), (2, 21, 2730000, 1301)],
    "nexus5_hammerhead.xml": [(None, 14, 2265600, 386.2)],
    "nexus6p_angler.xml": [(4, 11, 1555200, 173.731), (4, 14, 1958400, 701.696)],
    "nexus_one_passion.xml": [(None, 12, 998400, 168.4)],
    "odd_moto_e5plus.xml": [(4, 6, 1401000, 292.237), (4, 4, 1094400, 182.287)],
    "odd_redmi9_mediatek.xml": [(6, 16, 1800000, 59), (2, 16, 2000000, 245)],
    "odd_samsung_a70.xml": [(6, 10, 1804800, 285.67), (2, 13, 2208000, 1583.92)],
    "oneplus6_enchilada.xml": [(4, 18, 1766400, 57.6), (4, 25, 2803200, 469.3)],
    "pixel3_blueline.xml": [(4, 18, 1766400, 26.45), (4, 23, 2649600, 253.77)],
    "pixel6_oriole.xml": [(4, 11, 1803000, 58.45), (2, 14, 2253000, 79.04), (2, 17, 2802000, 254.25)],
    "pixel8_shiba.xml": [(4, 15, 2147000, 98), (4, 17, 2450000, 116), (1, 17, 3015000, 254.25)],
    "pixel9_tokay.xml": [(4, 12, 1950000, 47.41), (3, 17, 2600000, 124.9), (1, 18, 3105000, 253.83)],
    "xiaomi_rosemary_mediatek.xml": [(6, 16, 2000000, 90.04), (2, 16, 2050000, 324.33)],
}


@pytest.mark.parametrize("name", READ)
def test_real_files_are_read(real, name):
    profile = load_profile(real / "power_profile" / name)
    assert [(c.cores, len(c.khz), c.khz[-1], milliamps(c.watts[-1])) for c in profile.clusters] == READ[name]
    assert bool(profile.notes) == name.startswith("odd_")


@pytest.mark.parametrize(
    "name",
    ["odd_blackview_bv6900.xml", "placeholder_aosp13.xml", "placeholder_aosp13.axml", "placeholder_pixel9proxl.xml"],
)
def test_real_placeholders_are_refused(real, name):
    with pytest.raises(InputError, match="placeholder"):
        load_profile(real / "power_profile" / name)


def zipped(data):
    apk = io.BytesIO()
    with zipfile.ZipFile(apk, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("res/xml/power_profile.xml", data)
    return apk.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        resource_apk(TIDY),
        zipped(xml(TIDY)),
        dump(TIDY).encode(),
        dump(TIDY).replace("\n", "\r\n").encode(),
        dump(TIDY).replace("\n", "\r").encode(),
        b"\xef\xbb\xbf" + xml(TIDY),
        b"\n\n" + xml(TIDY),
        xml(TIDY | {"cpu.active": "8,0", "cpu.core_power.cluster1": ["60,00", 300]}),
        xml(TIDY | {"cpu.core_speeds.cluster1": [2_400_000, 800_000], "cpu.core_power.cluster1": [300, 60]}),
        xml(TIDY | {"cpu.core_speeds.cluster1": [2_400_000, 800_000]}),
        xml(TIDY | {"cpu.core_speeds.cluster0": [300_000, 9_000_000, 1_500_000]}),
        xml(TIDY | {"cpu.speeds.cluster0": [400_000], "cpu.active.cluster0": [0.1], "cpu.cluster_power.cluster0": ""}),
        xml({key.replace("cluster1", "cluster4"): value for key, value in TIDY.items()}),
        xml(TIDY).replace(b'<item name="cpu.active">', b'<item name="cpu.active">99</item><item name="cpu.active">'),
    ],
    ids=[
        *("compiled", "zipped", "dumpsys", "dumpsys-crlf", "dumpsys-cr", "bom", "blank-lines", "decimal-comma"),
        *("descending", "half-descending"),
        *("extra-zero", "leftovers", "numbered-by-core", "repeated"),
    ],
)
def test_every_form_and_slip_gives_the_tidy_figures(data):
    assert read(data).basis == read(xml(TIDY)).basis


def test_an_older_generation_serves_when_the_newer_is_broken():
    older = {"cpu.speeds.cluster0": [300_000, 600_000], "cpu.active.cluster0": [50, 70]}
    older |= {"cpu.speeds.cluster1": [500_000, 900_000], "cpu.active.cluster1": [90, 200]}
    profile = read(xml(TIDY | older | {"cpu.core_power.cluster1": [60]}))
    assert (milliamps(profile.clusters[1].watts[-1]), profile.active_w, profile.clusters[1].cluster_w) == (200, 0, 0)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (xml(TIDY | {"cpu.core_power.cluster1": [60]}), "has 2 frequencies, and cpu.core_power.cluster1 has 1"),
        (xml(TIDY | {"cpu.core_power.cluster1": [60, "1,500"]}), "no current in mA"),
        (xml(TIDY | {"cpu.active": "8 mA"}), "cpu.active is no current in mA"),
        (xml(TIDY | {"cpu.core_power.cluster1": [60_000, 300_000]}), "which no busy core draws"),
        (xml(TIDY | {"cpu.core_speeds.cluster1": [800, 2400]}), "no CPU frequency in kHz"),
        (xml(TIDY | {"cpu.clusters.cores": [4, 0]}), "count of cores"),
        (xml(TIDY | {"cpu.core_power.cluster0": [9, 9, 9], "cpu.core_power.cluster1": [50, 50]}), "placeholder"),
        (xml({"screen.on": 90}), "no table of CPU currents"),
        (b"", "not power_profile.xml"),
        (resource_apk(None), "has no res/xml/power_profile.xml"),
        (resource_apk(TIDY)[:200], "damaged APK"),
        (b"\x03\x00\x08\x00" + bytes(40), "binary XML"),
        (zipped(bytes(5 << 20)), "larger than 4 MiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_gives_its_cause(data, cause):
    with pytest.raises(ProfileError, match=cause):
        read(data)


NUMBERS = st.sampled_from([0, -1, 0.1, 4, 60, 300, 400_000, 900_000, 1e9, "nan", "inf", "", "x"])


@given(st.dictionaries(st.sampled_from([*TIDY, "cpu.scaling_step_power.policy0"]), st.lists(NUMBERS, max_size=3)))
def test_any_values_give_a_usable_profile_or_a_refusal(changes):
    try:
        profile = read(xml(TIDY | changes))
    except ProfileError as fault:
        assert str(fault)
    else:
        assert all(0 < max(cluster.watts) < 20 for cluster in profile.clusters)
