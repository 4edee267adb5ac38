package workspace

import "golang.org/x/sys/unix"

// keepsExactTimes is false of network and other file systems whose times may lag behind a change.
func keepsExactTimes(folder int) bool {
	var system unix.Statfs_t
	return unix.Fstatfs(folder, &system) == nil && unix.ByteSliceToString(system.Fstypename[:]) == "apfs"
}

const (
	renameExchange  = unix.RENAME_SWAP
	renameNoReplace = unix.RENAME_EXCL
)

func renameWith(fromFolder int, from string, toFolder int, to string, flag uint) error {
	return unix.RenameatxNp(fromFolder, from, toFolder, to, uint32(flag))
}
