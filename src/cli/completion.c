#include "cli/completion.h"

#include "cli/command.h"

/* The verb of "stat report" is offered among the words of "stat". */
static void put_verbs(struct text *text, const struct command *command)
{
	for (const struct command *const *other = commands; *other && !command->verb; other++)
		if ((*other)->verb && strcmp((*other)->name, command->name) == 0)
			text_printf(text, "%s ", (*other)->verb);
}

/* Begins a case over the first two words. Those with a verb must come first. */
static void each_case(struct text *text,
		      void (*put_case)(struct text *text, const struct command *command))
{
	for (int plain = 0; plain < 2; plain++) {
		for (const struct command *const *each = commands; *each; each++) {
			const struct command *command = *each;

			if (plain != !command->verb)
				continue;
			text_printf(text, plain ? "\t'%s '*)\n" : "\t'%s %s')\n", command->name,
				    command->verb);
			put_case(text, command);
			text_put(text, "\t\t;;\n");
		}
	}
}

static void put_bash_case(struct text *text, const struct command *command)
{
	text_put(text, "\t\tverbs='");
	put_verbs(text, command);
	text_put(text, "' flags='");
	for (const struct option_group *const *group = command->syntax.groups; *group; group++)
		for (const struct option_spec *option = (*group)->options; option->name; option++)
			text_printf(text, "--%s ", option->name);
	text_put(text, "'\n");
}

void completion_for_bash(struct text *text)
{
	text_put(text, "_anyperf()\n{\n"
		       "\tlocal word=${COMP_WORDS[COMP_CWORD]} words='' verbs='' flags=''\n\n"
		       "\tcase \"${COMP_WORDS[1]} ${COMP_WORDS[2]}\" in\n");
	each_case(text, put_bash_case);
	text_put(text,
		 "\tesac\n"
		 "\tif [[ $COMP_CWORD == 1 || ${COMP_WORDS[1]} == help && $word != -* ]]; then\n"
		 "\t\twords='");
	for (const struct command *const *command = commands; *command; command++)
		if (!(*command)->verb)
			text_printf(text, "%s ", (*command)->name);
	text_put(text, "'\n"
		       "\telif [[ $word == -* ]]; then\n\t\twords=$flags\n"
		       "\telif [[ $COMP_CWORD == 2 && $word ]]; then\n\t\twords=$verbs\n\tfi\n"
		       "\tmapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
		       "}\ncomplete -o default -F _anyperf anyperf\n");
}

/* Inside single quotes, and inside a specification's brackets. */
static void put_zsh_text(struct text *text, const char *words)
{
	for (; *words && *words != '\n'; words++) {
		if (strchr("[]:\\", *words))
			text_char(text, '\\');
		if (*words == '\'')
			text_put(text, "'\\''");
		else
			text_char(text, *words);
	}
}

static void put_zsh_option(struct text *text, const struct option_spec *option, char letter)
{
	bool needs_value = option->argument && option->type != OPTION_OPTIONAL;

	if (letter)
		text_printf(text, "\t\t\t'*'{-%c%s,--%s%s}'[", letter, needs_value ? "+" : "",
			    option->name, needs_value ? "=" : "");
	else
		text_printf(text, "\t\t\t'*--%s%s[", option->name, needs_value ? "=" : "");
	put_zsh_text(text, option->help);
	text_char(text, ']');
	if (needs_value) {
		text_char(text, ':');
		put_zsh_text(text, option->argument);
		text_put(text, strstr(option->argument, "FILE") ||
					       strstr(option->argument, "DIR") ||
					       strstr(option->argument, "PATH") ||
					       strstr(option->argument, "PAGE")
				       ? ":_files"
				       : ":");
	}
	text_put(text, "' \\\n");
}

static void put_zsh_case(struct text *text, const struct command *command)
{
	text_put(text, "\t\t((CURRENT == 2)) && compadd -- ");
	put_verbs(text, command);
	text_put(text, "\n\t\t_arguments -s -S \\\n");
	for (const struct option_group *const *group = command->syntax.groups; *group; group++)
		for (const struct option_spec *option = (*group)->options; option->name; option++)
			put_zsh_option(text, option, option_letter(&command->syntax, option));
	text_put(text, "\t\t\t'*:file:_files'\n");
}

void completion_for_zsh(struct text *text)
{
	text_put(text, "#compdef anyperf\n\nlocal -a names=(\n");
	for (const struct command *const *command = commands; *command; command++) {
		if ((*command)->verb)
			continue;
		text_printf(text, "\t'%s:", (*command)->name);
		put_zsh_text(text, (*command)->summary);
		text_put(text, "'\n");
	}
	text_put(text, ")\n\nif ((CURRENT == 2)) || [[ $words[2] == help ]]; then\n"
		       "\t_describe command names\n\treturn\nfi\n"
		       "shift words\n((CURRENT--))\ncase \"$words[1] $words[2]\" in\n");
	each_case(text, put_zsh_case);
	text_put(text, "esac\n");
}
