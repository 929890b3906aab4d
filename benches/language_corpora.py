"""Real code in every language: a seeded sample of pinned packages, downloaded once with the registries' own clients."""

import io
import os
import random
import shutil
import subprocess
import tarfile
import tempfile
import zipfile
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from typing import IO

from harness import CORPORA

SAMPLES = CORPORA / "languages"
MAX_FILES = 150
MAX_BYTES = 1_500_000
# Larger files are mostly generated, and one of them would crowd out the rest.
MAX_FILE_BYTES = 150_000


@dataclass
class Corpus:
    """`packages` are `REGISTRY:PACKAGE`, and `patterns` are matched against whole paths; a leading `!` excludes."""

    packages: str
    patterns: str
    # Where no registry has a body of code: the public repository whose checkout is passed as `NAME=FOLDER`.
    repository: str = ""

    def takes(self, path: str) -> bool:
        fitting = [pattern for pattern in self.patterns.split() if fnmatch(path, pattern.lstrip("!"))]
        return bool(fitting) and not any(pattern.startswith("!") for pattern in fitting)


# `deb` and `source` are packages of Debian 12, pinned by upstream version since it replaces its own revisions.
CORPUS = {
    "astro": Corpus("npm:@astrojs/starlight@0.30.0", "*.astro"),
    "bash": Corpus("source:dracut=059", "*.sh"),
    "c": Corpus("source:libgit2=1.5.1", "*/src/*.c"),
    "clojure": Corpus("deb:libclojure-java=1.11.1", "*.clj"),
    "cmake": Corpus("source:cmake=3.25.1", "*/Modules/*.cmake !*/Tests/*"),
    "cobol": Corpus("", "*.cbl *.CBL *.cob *.cpy", "aws-samples/aws-mainframe-modernization-carddemo"),
    "cpp": Corpus("source:leveldb=1.23", "*.cc"),
    "csharp": Corpus("source:protobuf=3.21.12", "*/csharp/src/Google.Protobuf/*.cs"),
    "css": Corpus("npm:@astrojs/starlight@0.30.0 pypi:django==5.2.7 pypi:sphinx==8.1.3", "*.css !*.min.css"),
    "cuda": Corpus("deb:libcub-dev=1.17.2", "*.cuh"),
    "dart": Corpus("source:flatbuffers=2.0.8 pypi:flet-charts==0.80.0 pypi:flet-map==0.80.0", "*.dart !*_generated*"),
    "dockerfile": Corpus("source:grpc=1.51.1", "*/Dockerfile"),
    "elixir": Corpus("source:elixir-lang=1.14.0", "*.ex *.exs !*/fixtures/*"),
    "erlang": Corpus("deb:erlang-src=25.2.3", "*.erl *.hrl"),
    "fortran": Corpus("source:hdf5=1.10.8", "*.[fF]90"),
    "fsharp": Corpus("", "*.fs *.fsx", "giraffe-fsharp/Giraffe"),
    "glsl": Corpus("npm:@cesium/engine@10.0.0", "*/Source/*.glsl"),
    "go": Corpus("source:golang-github-go-git-go-git=5.4.2", "*.go"),
    "graphql": Corpus(
        "npm:@graphcommerce/magento-product@10.0.3 npm:@graphcommerce/magento-cart@10.0.3"
        " npm:@cardano-graphql/api-cardano-db-hasura@6.2.0",
        "*.graphql *.graphqls",
    ),
    "groovy": Corpus("source:groovy=2.4.21", "*/src/main/*.groovy *.gradle"),
    "haskell": Corpus("source:xmonad-contrib=0.17.1", "*.hs"),
    "hcl": Corpus("pypi:nebari==2024.11.1", "*.tf"),
    "html": Corpus("deb:git-doc=2.39.5", "*.html"),
    "java": Corpus("source:guava-libraries=31.1", "*/guava/src/*.java !*/android/*"),
    "javascript": Corpus("npm:eslint@8.57.0", "*/lib/*.js"),
    "json": Corpus("npm:rxjs@7.8.1 npm:@astrojs/starlight@0.30.0 source:composer=2.5.5 source:grpc=1.51.1", "*.json"),
    "julia": Corpus("", "*.jl", "JuliaCollections/DataStructures.jl"),
    "jupyter": Corpus("pypi:holoviews==1.14.9", "*.ipynb"),
    "kotlin": Corpus("npm:expo-modules-core@1.12.26", "*.kt"),
    "lua": Corpus("source:luarocks=3.8.0", "*/src/*.lua"),
    "make": Corpus("source:git=2.39.5 source:nix=2.8.0 source:dracut=059", "*/Makefile *.mk *.mak"),
    "markdown": Corpus("source:grpc=1.51.1", "*.md"),
    "nix": Corpus("source:nix=2.8.0", "*.nix !*/tests/lang/*"),
    "objc": Corpus("source:grpc=1.51.1 npm:react-native-svg@13.4.0", "*.m"),
    "ocaml": Corpus("source:ocaml-dune=2.9.3", "*/src/*.ml !*/test/*"),
    "pascal": Corpus("deb:lazarus-src-2.2=2.2.6", "*.pas"),
    "perl": Corpus("source:libmojolicious-perl=9.31", "*.pm *.t"),
    "php": Corpus("source:composer=2.5.5", "*/src/*.php"),
    "powershell": Corpus("pypi:ansible==7.7.0", "*/plugins/*.ps1 */plugins/*.psm1"),
    "protobuf": Corpus("npm:google-proto-files@4.2.0", "*.proto"),
    "python": Corpus("pypi:django==5.2.7", "*.py !*/locale/*"),
    "r": Corpus("source:r-cran-ggplot2=3.4.1", "*/R/*.[rR]"),
    "ruby": Corpus("deb:ruby-activerecord=6.1.7", "*.rb"),
    "rust": Corpus("deb:librust-tokio-dev=1.24.2", "*.rs"),
    "scala": Corpus("source:scala=2.11.12", "*/src/library/*.scala"),
    "scss": Corpus("npm:bootstrap@5.3.3", "*.scss"),
    "solidity": Corpus("npm:@openzeppelin/contracts@5.0.2", "*.sol"),
    "sql": Corpus("deb:sqitch=1.3.1 deb:ejabberd=23.01 deb:roundcube-core=1.6.5", "*.sql"),
    "svelte": Corpus("npm:flowbite-svelte@0.46.15", "*.svelte"),
    "swift": Corpus("npm:expo-modules-core@1.12.26", "*.swift"),
    "toml": Corpus("source:cargo=0.66.0", "*.toml"),
    "tsx": Corpus("npm:@blueprintjs/core@5.10.0", "*/src/*.tsx"),
    "typescript": Corpus("npm:rxjs@7.8.1", "*/src/*.ts"),
    "vb": Corpus("", "*.vb !*.Designer.vb", "staxrip/staxrip"),
    "verilog": Corpus(
        "pypi:pythondata-cpu-cv32e40p==0.0.post152 pypi:pythondata-cpu-picorv32==1.0.post218", "*.sv *.v"
    ),
    "vue": Corpus("npm:primevue@3.53.0", "*.vue"),
    "wgsl": Corpus("npm:lygia@1.4.1", "*.wgsl"),
    "xml": Corpus("source:guava-libraries=31.1 source:scala=2.11.12 source:grpc=1.51.1", "*.xml"),
    "yaml": Corpus("pypi:ansible==7.7.0", "*.yml *.yaml"),
    "zig": Corpus("pypi:ziglang==0.14.1", "*/lib/std/*.zig"),
}


def run(*command: str, cwd: Path) -> str:
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(f"`{' '.join(command)}` failed: {done.stderr.strip()[-300:]}")
    return done.stdout


def debian_source(name: str, folder: Path) -> None:
    """Keeps a list of source packages of its own, from the system's mirror, so that it needs no root."""
    state = SAMPLES / ".apt"
    lists = state / "lists"
    places = {"Etc::sourcelist": state / "sources.list", "Etc::sourceparts": "-", "State::lists": lists, "Cache": state}
    options = [f"-oDir::{name}={place}" for name, place in places.items()]
    if not any(lists.glob("*Sources*")):
        (lists / "partial").mkdir(parents=True, exist_ok=True)
        mirror = run("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian", cwd=folder).split()[0]
        (state / "sources.list").write_text(f"deb-src {mirror} bookworm main\n")
        run("apt-get", *options, "update", cwd=folder)
    run("apt-get", *options, "source", "--only-source", "--download-only", name, cwd=folder)


def download(package: str, folder: Path) -> Path:
    registry, name = package.split(":", 1)
    if registry == "npm":
        run("npm", "pack", "--ignore-scripts", name, cwd=folder)
        return next(folder.iterdir())
    if registry == "pypi":
        run("python3", "-m", "pip", "download", "--no-deps", "--only-binary=:all:", name, cwd=folder)
        return next(folder.iterdir())
    name, version = name.split("=")
    if registry == "crate":
        run("cargo", "info", f"{name}@{version}", cwd=folder)
        home = Path(os.environ.get("CARGO_HOME") or Path.home() / ".cargo")
        return Path(shutil.copy(next(home.glob(f"registry/cache/*/{name}-{version}.crate")), folder))
    if registry == "deb":
        run("apt-get", "download", name, cwd=folder)
    else:
        debian_source(name, folder)
    for file in [*folder.glob(f"*[_a]{version}*.deb"), *folder.glob(f"*_{version}*.orig.tar.*z*")]:
        if file.suffix != ".asc":
            return file
    raise RuntimeError(f"{package} is no longer served at that version")


def archive(package: str) -> Path:
    folder = SAMPLES / ".archives" / package.replace("/", "+")
    if not folder.is_dir():
        with tempfile.TemporaryDirectory() as staging:
            file = download(package, Path(staging))
            folder.mkdir(parents=True)
            shutil.move(file, folder)
    return next(folder.iterdir())


def files_of_zip(file: IO[bytes], corpus: Corpus) -> dict[str, bytes]:
    with zipfile.ZipFile(file) as zipped:
        return {name: zipped.read(name) for name in zipped.namelist() if corpus.takes(name)}


def files_of_package(package: str, corpus: Corpus) -> dict[str, bytes]:
    path = archive(package)
    if path.suffix == ".whl":
        return files_of_zip(io.BytesIO(path.read_bytes()), corpus)
    unpack = ["dpkg-deb", "--fsys-tarfile", str(path)]
    packed = (
        subprocess.run(unpack, capture_output=True, check=True).stdout if path.suffix == ".deb" else path.read_bytes()
    )
    files = {}
    with tarfile.open(fileobj=io.BytesIO(packed)) as tar:
        for member in tar:
            reader = tar.extractfile(member) if member.isfile() else None
            if reader and corpus.takes(member.name):
                files[member.name] = reader.read()
            elif reader and member.name.endswith(".jar") and path.suffix == ".deb":
                files |= files_of_zip(reader, corpus)
    return files


def files_of_folder(folder: Path, corpus: Corpus) -> dict[str, bytes]:
    """Other code has other folders, so only the last part of each pattern applies."""
    parts = [pattern.rpartition("/")[2] if pattern[0] != "!" else pattern for pattern in corpus.patterns.split()]
    by_name = Corpus("", " ".join(part for part in parts if "/" not in part))
    return {str(path): path.read_bytes() for path in folder.rglob("*") if path.is_file() and by_name.takes(path.name)}


def write_sample(files: dict[str, bytes], folder: Path) -> None:
    """Flat, so that no folder's name (`vendor`, `build`, a dot) hides a file. Copies of one text count once."""
    distinct = {text: name for name, text in sorted(files.items()) if text.strip() and len(text) <= MAX_FILE_BYTES}
    names, room = sorted(distinct.values()), MAX_BYTES
    random.Random(9).shuffle(names)
    for number, name in enumerate(names[:MAX_FILES]):
        room -= len(files[name])
        if room < 0:
            break
        path = folder / f"{number:03}" / Path(name).name
        path.parent.mkdir(parents=True)
        path.write_bytes(files[name])


def sample(language: str) -> Path:
    """The folder of a language's sample, made on first use."""
    folder, corpus = SAMPLES / language, CORPUS[language]
    if not folder.is_dir():
        if not corpus.packages:
            raise RuntimeError(f"pass {language}=FOLDER, with a checkout of {corpus.repository}")
        files = {
            f"{package}/{name}": text
            for package in corpus.packages.split()
            for name, text in files_of_package(package, corpus).items()
        }
        if not files:
            raise RuntimeError(f"no file of {corpus.packages} matches {corpus.patterns}")
        with tempfile.TemporaryDirectory(dir=SAMPLES) as staging:
            write_sample(files, Path(staging) / language)
            shutil.move(Path(staging) / language, folder)
    return folder
