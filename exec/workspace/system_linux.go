package workspace

import (
	"slices"

	"golang.org/x/sys/unix"
)

const zfsMagic = 0x2fc12fc1

// keepsExactTimes is false of network and other file systems whose times may lag behind a change.
func keepsExactTimes(folder int) bool {
	exact := []uint32{
		unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC,
		unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC, zfsMagic,
	}
	var system unix.Statfs_t
	return unix.Fstatfs(folder, &system) == nil && slices.Contains(exact, uint32(system.Type))
}

const (
	renameExchange  = unix.RENAME_EXCHANGE
	renameNoReplace = unix.RENAME_NOREPLACE
)

func renameWith(fromFolder int, from string, toFolder int, to string, flag uint) error {
	return unix.Renameat2(fromFolder, from, toFolder, to, flag)
}
