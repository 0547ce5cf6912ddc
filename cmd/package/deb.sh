#!/bin/sh
# deb.sh FOLDER VERSION MAINTAINER: packs what is installed in FOLDER/debian/labeltest as a .deb beside FOLDER.
set -eu
cd "$1"
version=$2 maintainer=$3
tree=debian/labeltest
umask 022
mkdir "$tree/DEBIAN"
chmod 755 "$tree"

compiled=$(find "$tree/usr/bin" -type f ! -name lt-study)
# shellcheck disable=SC2086 # the names have no spaces
strip $compiled
strip --strip-debug --enable-deterministic-archives "$tree"/usr/lib/labeltest/*.a
gzip -9n "$tree"/usr/share/man/*/*

# GEOS is loaded at run time (libio/geos.c), so dpkg-shlibdeps cannot see it.
geos=$(dpkg-query --search '*/libgeos_c.so.1')
# What lt-study calls is in Debian's essential packages, which are never listed.
cat >debian/control <<END
Source: labeltest
Section: science
Priority: optional
Maintainer: $maintainer

Package: labeltest
Architecture: any
Depends: \${shlibs:Depends}, ${geos%%:*} (>= 3.11)
Suggests: bash-completion, libgsl-dev, make, man-db, pkgconf
Description: certify machine labels with a small sample of human ones
 Given a model's labels for a corpus, and people's for a few hundred random
 items, labeltest finds which machine labels may be kept at a stated error and
 confidence. It writes the final table and a certificate.
 .
 This package has the programs, the manual, the examples, and the statistics as
 a static C library.
END
# dpkg-gencontrol takes the version from a changelog.
printf 'labeltest (%s) unstable; urgency=medium\n\n  * See CHANGELOG.md.\n\n -- %s <>  %s\n' \
	"$version" "${maintainer% <*}" "$(date -R)" >debian/changelog
# shellcheck disable=SC2086
dpkg-shlibdeps $compiled
dpkg-gencontrol -P"$tree"
(cd "$tree" && find usr -type f -exec md5sum {} + | LC_ALL=C sort -k 2 >DEBIAN/md5sums)
dpkg-deb --root-owner-group --build "$tree" "$(dirname "$PWD")"
