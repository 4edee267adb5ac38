package workspace

import "golang.org/x/sys/unix"

// keepsExactTimes is false of network and other file systems whose times may lag behind a change.
func keepsExactTimes(folder int) bool {
	var system unix.Statfs_t
	return unix.Fstatfs(folder, &system) == nil && unix.ByteSliceToString(system.Fstypename[:]) == "apfs"
}
