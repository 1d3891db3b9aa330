#include "binary/search/verdict.h"

#include <errno.h>

#define FILE_REMEDY "give --symfs a folder that holds the recorded file under its path"
#define KERNEL_REMEDY "give --kallsyms a copy of /proc/kallsyms from the recorded boot"
#define JIT_REMEDY "if it is the right one, copy it to its path under DIR and use --symfs DIR"

/* A reason that begins with a blank follows the file's path. Most have the usual remedy. */
static const struct {
	const char *reason, *remedy;
} wordings[] = {
	[NOT_FOUND] = {"the file was not found"},
	[NO_MAPPING] = {"no recorded mapping covers these addresses",
			"in call chains, that mostly means code without frame pointers"},
	[NO_FILE] = {"this memory is not mapped from a file", "nothing can name it"},
	[IN_GUEST] = {"this is the kernel of a virtual machine", "record inside the guest"},
	[OTHER_VDSO] = {"this machine's vdso is not the recorded one",
			"run 'anyperf pack' on the recording machine"},
	[NO_JIT_MAP] = {"no map of this generated code was found",
			"have the runtime write one, as node does with --perf-basic-prof"},
	[JIT_OTHER_MACHINE] = {" is not from the recording machine", JIT_REMEDY},
	[OTHER_KERNEL] = {"this machine does not run the recorded kernel"},
	[NO_MODULE_SYMBOLS] = {" does not list this module"},
	[UNREADABLE] = {" cannot be read"},
	[OTHER_MACHINE] = {" cannot be verified: the recording is from another machine and has no "
			   "build id for it"},
	[NO_IDENTITY] =
		{" cannot be verified: the recording has neither its build id nor its inode"},
	[OTHER_FILE] = {" is no longer the file that was recorded"},
	[CHANGED] = {" has changed since the recording began"},
	[JIT_OTHER_TIME] = {" was not last written during the recording or soon after", JIT_REMEDY},
	[JIT_OTHER_OWNER] = {" is a link, or belongs to neither root nor the recording's owner",
			     JIT_REMEDY},
	[NOT_A_JITDUMP] = {" is not a jitdump of a known version"},
	[KERNEL_NOT_PLACED] = {"the recording does not say where the kernel was loaded"},
	[ADDRESSES_HIDDEN] = {" shows every address as zero",
			      "read it as root, or set kernel.kptr_restrict to 0"},
	[MODULE_MOVED] = {" has this module at another address"},
	[ONLY_DEBUG_DATA] = {" is only a debug file, which does not say how the code was mapped"},
	[OTHER_ARCHITECTURE] = {" is for another architecture"},
	[OTHER_LAYOUT] = {" does not have the layout of the recorded kernel"},
	[OTHER_BUILD_ID] = {" has another build id than the recorded one"},
	[REPLACED_WHILE_RECORDING] = {" was replaced during the recording",
				      "record with --buildid-mmap"},
	[OUTSIDE_CONTAINER] =
		{" is not the file that was mapped, and perf may have taken its build id for that of a container's file",
		 "record with --buildid-mmap; if the two are the same, give it to --symbols"},
	[STRIPPED] = {"the file is stripped", "install its debug symbols"},
	[NOT_COVERED] = {"no symbol covers these addresses",
			 "they may be generated code or linker stubs"},
	[JIT_NOT_IN_MAP] = {"the map has no name for these addresses, or too many",
			    "where code is replaced, use a jitdump and record with -k mono"},
	[JIT_NOT_IN_DUMP] = {"the jitdump has no code at these addresses at that time",
			     "the runtime may log its code late, or not all of it"},
	[JITDUMP_UNTIMED] =
		{"the jitdump has no code at these addresses, or several, and its clock is not that of the samples",
		 "record with -k mono, and have the runtime use the monotonic clock"},
	[JITDUMP_CUT] =
		{"the jitdump is not complete, so code may have been replaced unseen",
		 "record to a file with -k mono, and let the runtime exit normally or write a map too"},
};

enum verdict verdict_of_errno(void)
{
	return errno == ENOENT || errno == ENOTDIR ? NOT_FOUND : UNREADABLE;
}

static const char *describe_errno(int number)
{
	if (number == EBADMSG)
		return "damaged";
	if (number == ENOEXEC)
		return "not an ELF file";
	return number == EINVAL ? "not a regular file" : strerror(number);
}

void refusal_reason(const struct refusal *refusal, struct text *text)
{
	const char *reason = wordings[refusal->verdict].reason;

	if (*reason == ' ')
		text_put(text, refusal->path ? refusal->path : "the file");
	text_put(text, reason);
	if (refusal->verdict == UNREADABLE)
		text_printf(text, " (%s)", describe_errno(refusal->error_number));
}

const char *refusal_remedy(const struct refusal *refusal, bool in_kernel)
{
	const char *remedy = wordings[refusal->verdict].remedy;

	if (remedy)
		return remedy;
	return in_kernel ? KERNEL_REMEDY : FILE_REMEDY;
}
