# In the source folder:
#     spack repo add packaging/spack && spack dev-build proftree@1.0.0
#
# Spack asks for the star, and supplies these names only when it loads the recipe.
# flake8: noqa: F403, F405
# mypy: ignore-errors
from typing import List

from spack.package import *


class Proftree(AutotoolsPackage):
    """A profile browser for the terminal: findings, call tree, source lines, ranks, a timeline
    and the change between runs."""

    url = "file:///proftree-1.0.0.tar.gz"
    manual_download = True
    build_directory = "build/spack"

    version("1.0.0")

    variant("elfutils", default=True, description="Read names and lines from executables")
    variant("otf2", default=True, description="Read OTF2 traces")
    variant("sqlite", default=True, description="Read Nsight Systems")
    variant("zstd", default=True, description="Read what perf record -z writes")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("autoconf", type="build")
    depends_on("automake", type="build")
    depends_on("libtool", type="build")  # Spack asks for it before it runs autoreconf
    depends_on("pkgconfig", type="build")
    depends_on("python@3.9:", type="build")

    depends_on("iconv")
    depends_on("libxml2")
    depends_on("ncurses@6:")
    depends_on("pcre2@10.31:")
    depends_on("zlib-api")
    depends_on("elfutils", when="+elfutils")
    depends_on("xz", when="+elfutils")
    depends_on("otf2@3:", when="+otf2")
    depends_on("sqlite", when="+sqlite")
    depends_on("zstd", when="+zstd")

    def configure_args(self) -> List[str]:
        return [option for library in ("elfutils", "otf2", "sqlite", "zstd")
                for option in self.with_or_without(library)]
