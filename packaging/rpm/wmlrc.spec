# `make rpm` builds this from the release tarball. The networks come from the folder that NETWORKS
# names in the environment, or are downloaded.

%bcond selinux 1
%global selinuxtype targeted

# Only wmlrc's own programs load the libraries in its folder.
%global __provides_exclude_from ^%{_libdir}/(%{name}|security)/
%global __requires_exclude ^libwmlrc-core\\.so

%global variables %{shrink:
    PREFIX=%{_prefix} SBINDIR=%{_sbindir} LIBDIR=%{_libdir} PKGLIBDIR=%{_libdir}/%{name}
    PAMDIR=%{_libdir}/security PAMCONFIGDIR= UNITDIR=%{_unitdir}
    NOTICEDIR=%{_defaultlicensedir}/%{name}}

Name:           wmlrc
Version:        0.2.0
Release:        1%{?dist}
Summary:        Face login that still works behind a mask
# The code and the recogniser are MIT. The detector and the photo check's networks are Apache-2.0.
License:        MIT AND Apache-2.0
Source0:        %{name}-%{version}.tar.gz
# The worker's sandbox lists the system calls of these alone.
ExclusiveArch:  x86_64 aarch64

BuildRequires:  curl
BuildRequires:  expat-devel
BuildRequires:  flexiblas-devel
BuildRequires:  gcc
BuildRequires:  gstreamer1-devel
BuildRequires:  jansson-devel
BuildRequires:  libconfig-devel
BuildRequires:  libexif-devel
BuildRequires:  libheif-devel
BuildRequires:  libjpeg-turbo-devel
BuildRequires:  libpng-devel
BuildRequires:  libseccomp-devel
BuildRequires:  libtiff-devel
BuildRequires:  libv4l-devel
BuildRequires:  libwebp-devel
BuildRequires:  make
BuildRequires:  pam-devel
BuildRequires:  pkgconf-pkg-config
BuildRequires:  stb_image-devel
BuildRequires:  stb_image-static
BuildRequires:  systemd-devel
BuildRequires:  systemd-rpm-macros
BuildRequires:  xxhash-devel
Requires:       pam%{?_isa}
Recommends:     opencv-data
Suggests:       %{name}-libcamera
%if %{with selinux}
BuildRequires:  selinux-policy-devel
Requires:       (%{name}-selinux = %{version}-%{release} if selinux-policy-%{selinuxtype})
%endif

%description
A PAM module, a service and a command that let sudo, login, polkit, greeters
and screen lockers recognise a face, bare or behind a mask or sunglasses.
The password keeps working. The neural networks are included.

Installing turns face login on for nothing: run "systemctl enable --now
enrolld.socket", "wmlrc add", then "wmlrc enable sudo".

%package libcamera
Summary:        Face login with cameras that need libcamera
Requires:       %{name}%{?_isa} = %{version}-%{release}
Requires:       gstreamer1-plugins-base%{?_isa}
Requires:       libcamera-gstreamer%{?_isa}
Requires:       libcamera-ipa%{?_isa}

%description libcamera
Lets wmlrc use cameras that give pictures only through libcamera, such as the
MIPI cameras of recent laptops.

%package libs
Summary:        Face matching that still works behind a mask
Recommends:     %{name}%{?_isa} = %{version}-%{release}

%description libs
Enrols a face from photos and scores pictures against it, with the matcher
that wmlrc's face login uses. By default it reads the neural networks of the
package wmlrc.

%package devel
Summary:        Development files for libwmlrc
Requires:       %{name}-libs%{?_isa} = %{version}-%{release}

%description devel
The header, the pkg-config file and an example for libwmlrc.

%if %{with selinux}
%package selinux
Summary:        SELinux policy for wmlrc
BuildArch:      noarch
Requires:       selinux-policy-%{selinuxtype}
Requires(post): selinux-policy-%{selinuxtype}
%{?selinux_requires}

%description selinux
Lets greeters and other confined programs reach the face login service.
%endif

%prep
%autosetup

%build
%make_build %{variables} all-networks all
%if %{with selinux}
make -C packaging/selinux -f %{_datadir}/selinux/devel/Makefile %{name}.pp
%endif

%install
%make_install %{variables}
install -d -m 700 %{buildroot}%{_sharedstatedir}/%{name}
%if %{with selinux}
install -D -m 644 -t %{buildroot}%{_datadir}/selinux/packages/%{selinuxtype} \
    packaging/selinux/%{name}.pp
%endif

# There is no check section: the tests need face sets that cannot be distributed.
# rpm itself makes the account, from the file in sysusers.d.

%post
%systemd_post enrolld.socket enrolld.service

%preun
# Status 3 means that a PAM stack would refuse the password without the module. No other trouble,
# such as a broken program, may hold up removal.
if [ $1 -eq 0 ]; then
    %{_bindir}/wmlrc disable --all || [ $? -ne 3 ] || exit 1
fi
%systemd_preun enrolld.socket enrolld.service

%postun
%systemd_postun_with_restart enrolld.service

# wmlrc's authselect profile is derived from one of authselect's own, and follows its updates.
%transfiletriggerin -- %{_datadir}/authselect
if [ -d %{_sysconfdir}/authselect/custom/%{name} ]; then
    sed 's/#.*//' %{_sysconfdir}/%{name}/services | xargs -r wmlrc enable --force >/dev/null || :
fi

%if %{with selinux}
%pre selinux
%selinux_relabel_pre -s %{selinuxtype}

%post selinux
%selinux_modules_install -s %{selinuxtype} %{_datadir}/selinux/packages/%{selinuxtype}/%{name}.pp

%postun selinux
if [ $1 -eq 0 ]; then
    %selinux_modules_uninstall -s %{selinuxtype} %{name}
fi

%posttrans selinux
%selinux_relabel_post -s %{selinuxtype}
%endif

%files
%license %{_defaultlicensedir}/%{name}
%doc %{_docdir}/%{name}
%dir %{_sysconfdir}/%{name}
%config(noreplace) %{_sysconfdir}/%{name}/wmlrc.conf
%{_bindir}/wmlrc
%{_sbindir}/enrolld
%dir %{_libdir}/%{name}
%{_libdir}/%{name}/{enrolld,wmlrc,wmlrc-eval,wmlrc-worker}
%{_libdir}/%{name}/*.so
%{_libdir}/%{name}/*.weights
%{_libdir}/security/pam_wmlrc.so
%{_unitdir}/enrolld.service
%{_unitdir}/enrolld.socket
%{_sysusersdir}/%{name}.conf
%{_tmpfilesdir}/%{name}.conf
%{_datadir}/bash-completion/
%{_datadir}/zsh/
%{_mandir}/man[158]/*
%dir %attr(0700,root,root) %{_sharedstatedir}/%{name}

%files libcamera
%{_libdir}/%{name}/wmlrc-libcamera

%files libs
%license LICENSE
%{_libdir}/libwmlrc.so.0{,.*}

%files devel
%doc examples
%{_includedir}/wmlrc.h
%{_libdir}/libwmlrc.so
%{_libdir}/pkgconfig/wmlrc.pc
%{_mandir}/man3/wmlrc.3*

%if %{with selinux}
%files selinux
%{_datadir}/selinux/packages/%{selinuxtype}/%{name}.pp
%endif

%changelog
* Sat Jan 02 2027 The wmlrc authors - 0.2.0-1
- First package for Fedora
