package safefile

import "golang.org/x/sys/windows"

// GetIdentity returns the Identity of the directory at path. BirthTime is zero, because Windows tunneling gives a
// recreated name the old creation time. Generation is the NTFS sequence number, the top 16 bits of the file index.
func GetIdentity(path string) (Identity, error) {
	dir, err := Open(path)
	if err != nil {
		return Identity{}, err
	}
	defer dir.Close()
	var info windows.ByHandleFileInformation
	err = windows.GetFileInformationByHandle(windows.Handle(dir.Fd()), &info)
	return Identity{
		Device:     uint64(info.VolumeSerialNumber),
		Inode:      uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow),
		Generation: info.FileIndexHigh >> 16,
	}, err
}
