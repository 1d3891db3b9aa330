#include "fuzz/views.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "files/convert.h"
#include "files/doctor.h"
#include "format/packed/packer.h"
#include "view/describe/describe.h"
#include "view/report/report.h"
#include "view/script/script.h"
#include "view/stat/script.h"

/* Emptying the file first would make some file systems write each input to the disk. */
static int begin_input(bool with_scene)
{
	int fd = open(INPUT_PATH, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
	struct stat status;

	PROMISE(fd >= 0);
	if (with_scene) {
		int scene = file_open_regular(SCENE_PATH, 0, &status);

		PROMISE(scene >= 0 && file_copy(fd, scene, (u64)status.st_size));
		close(scene);
	}
	return fd;
}

static void end_input(int fd, struct bytes rest)
{
	PROMISE(file_write(fd, rest.data, rest.size) && ftruncate(fd, lseek(fd, 0, SEEK_CUR)) == 0);
	close(fd);
}

void input_write(struct bytes content)
{
	end_input(begin_input(false), content);
}

void input_write_after_scene(struct bytes content)
{
	end_input(begin_input(true), content);
}

void input_pack(struct packed_entry entry, struct bytes content)
{
	int fd = begin_input(true);
	struct packer packer = {0};

	PROMISE(succeeds(packer_add(&packer, entry, content)));
	PROMISE(packer_write(&packer, fd, (u64)lseek(fd, 0, SEEK_CUR)));
	packer_free(&packer);
	end_input(fd, bytes_of(""));
}

static struct error *script(struct session *session, const char *fields, bool json,
			    struct output *output)
{
	const struct script_options options = {
		.field_lists = &fields,
		.field_list_count = fields != NULL,
		.json = json,
		.show_mmap_events = true,
		.show_task_events = true,
		.show_switch_events = true,
		.show_lost_events = true,
	};

	if (recording_holds_counts(session->recordings[0]))
		return stat_script_print(session->recordings[0], output);
	return script_print(session, &options, output);
}

static struct error *report(struct session *session, struct report_options options,
			    struct output *output)
{
	struct report *made;

	TRY(report_create(session, &options, &made));

	struct error *error = report_print(made, output);

	report_destroy(made);
	return error;
}

static struct error *convert_to_nowhere(struct session *session, struct notes *notes)
{
	int fd = memfd_create("converted", MFD_CLOEXEC);
	struct error *error = convert(session, false, fd, notes);

	close(fd);
	return error;
}

static struct error *print_lists(struct recording *recording, struct output *output)
{
	TRY(header_print(recording, true, output));
	return buildid_list_print(recording, &(struct buildid_list_options){0}, output);
}

static struct error *print_view(struct session *session, enum view view, struct output *output,
				struct notes *notes)
{
	struct recording *recording = session->recordings[0];

	switch (view) {
	case VIEW_SCRIPT_SYMBOLS:
		return script(session, "comm,ip,sym,symoff,dso,dsoff,srcline", false, output);
	case VIEW_SCRIPT_HARDWARE:
		return script(session,
			      "ip,sym,addr,phys_addr,data_page_size,weight,data_src,brstack,"
			      "brstacksym,iregs,uregs",
			      false, output);
	case VIEW_REPORT:
		return report(session, (struct report_options){0}, output);
	case VIEW_REPORT_JSON:
		return report(session,
			      (struct report_options){"pid,cpu,trace", "caller", .json = true},
			      output);
	case VIEW_DOCTOR:
		return doctor_print(session, false, true, &output->text);
	case VIEW_CONVERT:
		return convert_to_nowhere(session, notes);
	case VIEW_INFO:
	case VIEW_INFO_JSON:
		return info_print(recording, view == VIEW_INFO_JSON, output);
	case VIEW_LISTS:
		return print_lists(recording, output);
	case VIEW_STATS:
		return stats_print(recording, output);
	default:
		return script(session, NULL, view == VIEW_SCRIPT_JSON, output);
	}
}

static size_t view_session(const char *path, enum view view)
{
	const struct session_options options = {&path, 1,
						.search.keeps_evidence = view == VIEW_DOCTOR,
						.reads_twice = view == VIEW_CONVERT, .jobs = 1};
	struct session *session;

	if (!succeeds(session_open(&options, &session)))
		return 0;

	struct output output = {.fd = memfd_create("output", MFD_CLOEXEC)};
	struct notes notes = {0};

	succeeds(print_view(session, view, &output, &notes));
	session_add_notes(session, &notes);
	session_close(session);
	PROMISE(lseek(output.fd, 0, SEEK_SET) == 0 && file_read_all(output.fd, &output.text));
	close(output.fd);
	shown(&notes.lines);
	return shown(&output.text);
}

/* What does not fit into the pipe is cut off. */
static size_t view_through_pipe(enum view view)
{
	int file = open(INPUT_PATH, O_RDONLY | O_CLOEXEC), ends[2];
	struct text content = {0};
	char path[32];

	PROMISE(file_read_all(file, &content) && pipe2(ends, O_NONBLOCK | O_CLOEXEC) == 0);
	PROMISE(!content.length || write(ends[1], content.data, content.length) > 0);
	text_free(&content);
	close(file);
	close(ends[1]);
	snprintf(path, sizeof(path), "/proc/self/fd/%d", ends[0]);

	size_t length = view_session(path, view);

	close(ends[0]);
	return length;
}

static size_t view_description(void)
{
	struct recording *recording = NULL;

	if (!succeeds(recording_open_description(INPUT_PATH, &recording)) || !recording)
		return 0;

	size_t length = 0;

	VECTOR_EACH(&recording->events, event)
		length += strlen((*event)->name);
	recording_close(recording);
	return length;
}

size_t view_input(enum view view)
{
	if (view == VIEW_DESCRIPTION)
		return view_description();
	return view == VIEW_SCRIPT_PIPED ? view_through_pipe(view) : view_session(INPUT_PATH, view);
}
