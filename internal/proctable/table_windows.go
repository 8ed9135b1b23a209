package proctable

import (
	"strconv"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Get returns the process with the given id, or the zero Info.
func Get(pid int) Info {
	handle, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return Info{}
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	var basic windows.PROCESS_BASIC_INFORMATION
	var creation, exit, kernel, user windows.Filetime
	if windows.NtQueryInformationProcess(handle, windows.ProcessBasicInformation, unsafe.Pointer(&basic), uint32(unsafe.Sizeof(basic)), nil) != nil ||
		basic.ExitStatus != windows.STATUS_PENDING || windows.GetProcessTimes(handle, &creation, &exit, &kernel, &user) != nil {
		return Info{}
	}
	buffer := make([]uint16, windows.MAX_LONG_PATH)
	length := uint32(len(buffer))
	_ = windows.QueryFullProcessImageName(handle, 0, &buffer[0], &length) // on failure, Name is empty
	path := windows.UTF16ToString(buffer)
	return Info{
		PID:        pid,
		ParentPID:  int(basic.InheritedFromUniqueProcessId),
		Name:       strings.TrimSuffix(strings.ToLower(path[strings.LastIndexByte(path, '\\')+1:]), ".exe"),
		StartTime:  strconv.FormatInt(creation.Nanoseconds(), 10),
		StartTicks: creation.Nanoseconds(),
	}
}

// List returns all live processes that the caller may query.
func List() (processes []Info) {
	const maxProcessCount, idSize = 1 << 16, 4
	ids := make([]uint32, maxProcessCount)
	var byteCount uint32
	_ = windows.EnumProcesses(ids, &byteCount) // on failure, byteCount is zero
	for _, id := range ids[:byteCount/idSize] {
		if p := Get(int(id)); p.PID != 0 {
			processes = append(processes, p)
		}
	}
	return processes
}

// ReadEnvironment returns nil: Windows has no supported way to read another process's environment.
func ReadEnvironment(int) []byte { return nil }

// ReadArguments returns nil, as ReadEnvironment does.
func ReadArguments(int) []byte { return nil }
