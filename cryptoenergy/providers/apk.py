"""The workload APK: the committed base, plus the chosen providers, signed with the user's own key."""

import json
import re
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from zipfile import ZipFile

from filelock import FileLock

from cryptoenergy.errors import DeviceError, InputError
from cryptoenergy.paths import BUILT, cache_dir, data_dir, name_for
from cryptoenergy.providers.archive import SIGNATURE, read_entries, write_entries
from cryptoenergy.providers.dex import cached_dex
from cryptoenergy.providers.jars import sha256
from cryptoenergy.providers.jvm import ENGINE_JAR, class_path, java, run_tool
from cryptoenergy.providers.maven import fetch
from cryptoenergy.providers.provider import Provider

BASE_APK = BUILT / "base.apk"
APKSIG = ("com.android.tools.build:apksig:9.5.3", "7ae2e5980c77d853e3513074ee7c822bbdcdcde1668889d17faa7fe8bc8aa821")

# The format demands a password. The key is guarded by its file's permissions, as Android's debug key is.
_PASSWORD = "cryptoenergy"
_NOT_A_RESOURCE = re.compile(rf".*\.class|META-INF/(MANIFEST\.MF|versions/.*)|{SIGNATURE.pattern}", re.IGNORECASE)
_KEPT_APKS = 16


def build_apk(providers: Sequence[Provider]) -> Path:
    bundled = sorted((provider for provider in providers if provider.jars), key=lambda provider: provider.name)
    index = json.dumps(
        [{"name": p.name, "jars": [{"file": jar.name, "sha256": jar.stem} for jar in p.jars]} for p in bundled]
    )
    key = _signing_key()
    identity = name_for(f"{sha256(BASE_APK)}{sha256(key)}{index}")
    kept = cache_dir("apk") / f"{identity}.apk"
    with FileLock(kept.parent / "lock"):
        if not kept.exists():
            _refuse_shared_classes(bundled)
            entries = _contents(bundled) | {"assets/providers.json": index.encode()}
            with tempfile.TemporaryDirectory(dir=kept.parent) as scratch:
                unsigned, signed = Path(scratch, "unsigned.apk"), Path(scratch, "signed.apk")
                write_entries(unsigned, entries)
                signer = ("-cp", class_path([ENGINE_JAR, fetch(*APKSIG)]), "org.cryptoenergy.host.SignApk")
                run_tool("sign the APK", *signer, key, _PASSWORD, unsigned, signed)
                signed.replace(kept)
        kept.touch()
        for stale in sorted(kept.parent.glob("*.apk"), key=lambda apk: apk.stat().st_mtime)[:-_KEPT_APKS]:
            stale.unlink()
    return kept


def _contents(providers: Sequence[Provider]) -> dict[str, bytes]:
    entries = read_entries(BASE_APK)
    dex_files: list[bytes] = []
    owners = {jar: provider for provider in providers for jar in provider.jars}
    for jar, provider in owners.items():
        dex_files += read_entries(cached_dex(provider.name, jar, [j for j in provider.jars if j != jar])).values()
        with ZipFile(jar) as archive:
            resources = [n for n in archive.namelist() if not n.endswith("/") and not _NOT_A_RESOURCE.fullmatch(n)]
            entries = {name: archive.read(name) for name in resources} | entries
    # Android stops loading at the first gap in the numbering.
    return entries | {f"classes{number}.dex": data for number, data in enumerate(dex_files, start=2)}


def _refuse_shared_classes(providers: Sequence[Provider]) -> None:
    """An app has one class of each name, so one provider would silently run the other's code."""
    owners: dict[str, tuple[str, Path]] = {}
    for provider in providers:
        for jar in provider.jars:
            with ZipFile(jar) as archive:
                names = [name for name in archive.namelist() if name.endswith(".class") and "-" not in name]
            for name in names:
                owner, source = owners.setdefault(name, (provider.name, jar))
                if owner != provider.name and source != jar:
                    raise InputError(
                        f"{owner} and {provider.name} both hold {name}, so they cannot share an APK. "
                        "Run each by itself, then compare the two runs."
                    )


def _signing_key() -> Path:
    folder = data_dir("signing")
    folder.chmod(0o700)
    key = folder / "key.p12"
    with FileLock(folder / "lock"):
        if not key.exists():
            scratch = folder / "new.p12"
            scratch.unlink(missing_ok=True)
            options = ["-genkeypair", "-keyalg", "RSA", "-keysize", "2048", "-validity", "10000", "-alias", "app"]
            options += ["-dname", "CN=cryptoenergy", "-storepass", _PASSWORD, "-keystore", str(scratch)]
            done = subprocess.run([java().with_stem("keytool"), *options], capture_output=True, text=True, check=False)
            if done.returncode:
                raise DeviceError(f"Could not make a signing key: {done.stdout.strip()}")
            scratch.replace(key)
    return key
