# make dist && rpmbuild -tb proftree-*.tar.gz
# The tests need Criterion, which RHEL lacks: add --with check to run them.
%bcond_with check
# It lacks libotf2 3 too: add --with otf2 where that is installed.
%bcond_with otf2

Name:           proftree
Version:        1.0.0
Release:        1%{?dist}
Summary:        Profile browser for the terminal
License:        Unspecified
Source0:        %{name}-%{version}.tar.gz

BuildRequires:  gcc gcc-c++ make
BuildRequires:  pkgconfig(libdw) pkgconfig(libelf) pkgconfig(liblzma) pkgconfig(libpcre2-8) >= 10.31
BuildRequires:  pkgconfig(libxml-2.0) pkgconfig(libzstd) pkgconfig(ncursesw) pkgconfig(zlib)
BuildRequires:  pkgconfig(sqlite3)
%if %{with otf2}
BuildRequires:  pkgconfig(otf2) >= 3
%endif
%if 0%{?rhel} == 8
BuildRequires:  python39
%else
BuildRequires:  python3 >= 3.9
%endif
%if %{with check}
BuildRequires:  pkgconfig(criterion) tmux
%endif
Recommends:     binutils

%description
Shows where a program's time goes and why: findings, call tree, source lines,
ranks, a timeline and the change between runs. It reads the profiles of
HPCToolkit, perf, gprof, TAU, Score-P, Valgrind, PyTorch and other tools.

%prep
%autosetup

%build
%configure --with-elfutils --with-sqlite --with-zstd %{?with_otf2:--with-otf2}%{!?with_otf2:--without-otf2}
%make_build

%install
%make_install

%check
%if %{with check}
%make_build check
%endif

%files
%doc README
%{_bindir}/proftree
%{_datadir}/proftree
%{_datadir}/bash-completion/completions/proftree.bash
%{_datadir}/zsh/site-functions/_proftree
%{_mandir}/man?/proftree*
