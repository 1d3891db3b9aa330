#include "cli/options.h"

#include <ctype.h>
#include <getopt.h>
#include <unistd.h>

#include "base/text.h"

/* What getopt_long returns besides letters. A long option's code is FIRST_ENTRY plus its index. */
enum { OPERAND = 1, FIRST_ENTRY = 256 };

struct entry {
	const char *name;
	char letter;
	const struct option_spec *option; /* NULL: refused */
};

/* A syntax in getopt's form. Refused flags are in it, lest they pass for abbreviations. */
struct parser {
	VECTOR(struct entry) entries;
	VECTOR(struct option) long_options;
	struct text letters;
	int count;
	char **words;
	bool takes_command;
};

char option_letter(const struct syntax *syntax, const struct option_spec *option)
{
	for (const struct refused_flag *flag = syntax->refused; flag && flag->name; flag++)
		if (flag->letter == option->letter)
			return 0;
	return option->letter;
}

static struct error *add_entry(struct parser *parser, struct entry entry, int argument)
{
	static const char *const marks[] = {
		[no_argument] = "", [required_argument] = ":", [optional_argument] = "::"};
	struct option option = {entry.name, argument, NULL,
				FIRST_ENTRY + (int)parser->entries.count};

	TRY_ALLOC(VECTOR_PUSH(&parser->entries, entry));
	TRY_ALLOC(VECTOR_PUSH(&parser->long_options, option));
	if (entry.option && entry.option->alias) {
		option.name = entry.option->alias;
		TRY_ALLOC(VECTOR_PUSH(&parser->long_options, option));
	}
	if (entry.letter) {
		text_char(&parser->letters, entry.letter);
		text_put(&parser->letters, marks[argument]);
	}
	return NULL;
}

static int argument_need(const struct option_spec *option)
{
	if (option->type == OPTION_OPTIONAL)
		return optional_argument;
	return option->argument ? required_argument : no_argument;
}

static struct error *prepare(struct parser *parser, const struct syntax *syntax)
{
	/* Operands come back in their order, and getopt prints no complaint of its own. */
	text_put(&parser->letters, syntax->takes_command ? "+:" : "-:");
	for (const struct option_group *const *group = syntax->groups; *group; group++) {
		for (const struct option_spec *option = (*group)->options; option->name; option++) {
			struct entry entry = {option->name, option_letter(syntax, option), option};

			TRY(add_entry(parser, entry, argument_need(option)));
		}
	}
	for (const struct refused_flag *flag = syntax->refused; flag && flag->name; flag++)
		TRY(add_entry(parser, (struct entry){flag->name, flag->letter}, optional_argument));
	TRY_ALLOC(VECTOR_PUSH(&parser->long_options, (struct option){0}));
	TRY_ALLOC(!parser->letters.failed);
	return NULL;
}

static const struct entry *find_entry(const struct parser *parser, int code)
{
	if (code >= FIRST_ENTRY)
		return &parser->entries.items[code - FIRST_ENTRY];
	VECTOR_EACH(&parser->entries, entry)
		if (code && entry->letter == code)
			return entry;
	return NULL;
}

static struct error *refuse(const struct entry *entry)
{
	if (entry->letter)
		return error_new(ERROR_USAGE, "perf's option -%c (--%s) is not supported",
				 entry->letter, entry->name);
	return error_new(ERROR_USAGE, "perf's option --%s is not supported", entry->name);
}

/* Puts into words what getopt has just rejected. */
static struct error *complain(const struct parser *parser, int code)
{
	const struct entry *entry = find_entry(parser, optopt);

	if (entry)
		return error_new(ERROR_USAGE, "--%s %s", entry->name,
				 code == ':' ? "needs a value" : "takes no value");
	if (optopt)
		return error_new(ERROR_USAGE, "unknown option -%c", optopt);
	return error_new(ERROR_USAGE, "unknown or ambiguous option %s", parser->words[optind - 1]);
}

/* As in perf, an optional argument may be the next word. Here that might also be a recording. */
static const char *take_optional(const struct parser *parser, const struct option_spec *option)
{
	if (optarg)
		return optarg;

	const char *next = optind < parser->count ? parser->words[optind] : "-";

	if (next[0] == '-' ||
	    (!option->claims(next) && (parser->takes_command || access(next, F_OK) == 0)))
		return "";
	optind++;
	return next;
}

static struct error *parse_number(const struct option_spec *option, const char *word,
				  unsigned *result)
{
	char *end;
	unsigned long long number = strtoull(word, &end, 10);

	if (!isdigit((u8)word[0]) || *end || number < 1 || number > (unsigned)option->value)
		return error_new(ERROR_USAGE, "--%s needs a number from 1 to %d, not '%s'",
				 option->name, option->value, word);
	*result = (unsigned)number;
	return NULL;
}

static struct error *parse_percent(const struct option_spec *option, const char *word,
				   double *result)
{
	char *end;

	*result = strtod(word, &end);
	if (end == word || (*end && strcmp(end, "%") != 0) || !(*result >= 0 && *result <= 100))
		return error_new(ERROR_USAGE, "--%s needs a percentage from 0 to 100, not '%s'",
				 option->name, word);
	return NULL;
}

static struct error *store(const struct parser *parser, const struct option_spec *option,
			   void *arguments)
{
	void *place = (char *)arguments + option->offset;

	switch (option->type) {
	case OPTION_FLAG:
		*(bool *)place = true;
		break;
	case OPTION_CHOICE:
		*(int *)place = option->value;
		break;
	case OPTION_STRING:
		*(const char **)place = optarg;
		break;
	case OPTION_OPTIONAL:
		*(const char **)place = take_optional(parser, option);
		break;
	case OPTION_LIST:
		TRY_ALLOC(VECTOR_PUSH((struct strings *)place, optarg));
		break;
	case OPTION_SEQUENCE:
		TRY_ALLOC(VECTOR_PUSH((struct strings *)place, option->name) &&
			  VECTOR_PUSH((struct strings *)place, optarg));
		break;
	case OPTION_NUMBER:
		return parse_number(option, optarg, place);
	case OPTION_PERCENT:
		return parse_percent(option, optarg, place);
	case OPTION_ALWAYS:
		break;
	}
	return NULL;
}

/* Of two options with one long name, the first is meant unless the second claims the value. */
static const struct entry *meant_entry(const struct parser *parser, int code)
{
	const struct entry *found = find_entry(parser, code);

	if (code >= FIRST_ENTRY && optarg)
		VECTOR_EACH(&parser->entries, entry)
			if (entry > found && strcmp(entry->name, found->name) == 0 &&
			    entry->option && entry->option->claims && entry->option->claims(optarg))
				return entry;
	return found;
}

static struct error *parse(struct parser *parser, void *arguments, struct strings *operands)
{
	const char *letters = text_string(&parser->letters);
	int code;

	while ((code = getopt_long(parser->count, parser->words, letters,
				   parser->long_options.items, NULL)) != -1) {
		const struct entry *entry = meant_entry(parser, code);

		if (code == OPERAND)
			TRY_ALLOC(VECTOR_PUSH(operands, optarg));
		else if (!entry)
			return complain(parser, code);
		else
			TRY(entry->option ? store(parser, entry->option, arguments)
					  : refuse(entry));
	}
	/* The words after "--". */
	for (int i = optind; i < parser->count; i++)
		TRY_ALLOC(VECTOR_PUSH(operands, parser->words[i]));
	if (parser->takes_command) {
		TRY_ALLOC(VECTOR_PUSH(operands, NULL));
		operands->count--;
	}
	return NULL;
}

struct error *options_parse(const struct syntax *syntax, int count, char **words, void *arguments,
			    struct strings *operands)
{
	struct parser parser = {
		.count = count, .words = words, .takes_command = syntax->takes_command};
	struct error *error = prepare(&parser, syntax);

	if (!error)
		error = parse(&parser, arguments, operands);
	VECTOR_FREE(&parser.entries);
	VECTOR_FREE(&parser.long_options);
	text_free(&parser.letters);
	return error;
}

void options_free(const struct syntax *syntax, void *arguments)
{
	for (const struct option_group *const *group = syntax->groups; *group; group++)
		for (const struct option_spec *option = (*group)->options; option->name; option++)
			if (option->type == OPTION_LIST || option->type == OPTION_SEQUENCE)
				VECTOR_FREE((struct strings *)((char *)arguments + option->offset));
}
