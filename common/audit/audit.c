#include "common/audit/audit.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <syslog.h>
#include <unistd.h>

#define SD_JOURNAL_SUPPRESS_LOCATION
#include <systemd/sd-journal.h>

#include "common/base/memory.h"
#include "common/base/text.h"

enum { LINE_SIZE = 8 * sizeof(struct printable), NUMBER_SIZE = 16 };

/* Text that can stand between quotes without ending them. */
static struct printable quotable(const char *text)
{
    struct printable result = printable(text ? text : "");
    for (char *quote = result.text; (quote = strchr(quote, '"'));)
        *quote = '\'';
    return result;
}

static void append(char line[LINE_SIZE], const char *name, const char *text)
{
    size_t used = strlen(line);
    if (text && *text)
        snprintf(line + used, LINE_SIZE - used, " %s=\"%s\"", name, quotable(text).text);
}

static void send_to_journal(const struct audit_entry *entry, const char *line)
{
    char priority[NUMBER_SIZE], facility[NUMBER_SIZE], caller[NUMBER_SIZE];
    snprintf(priority, sizeof priority, "%d", entry->priority);
    snprintf(facility, sizeof facility, "%d", LOG_FAC(LOG_AUTHPRIV));
    snprintf(caller, sizeof caller, "%u", entry->caller);
    const char *const fields[][2] = {
        {"MESSAGE", line},
        {"PRIORITY", priority},
        {"SYSLOG_FACILITY", facility},
        {"SYSLOG_IDENTIFIER", program_invocation_short_name},
        {"WMLRC_EVENT", entry->event},
        {"WMLRC_OUTCOME", entry->outcome},
        {"WMLRC_USER", entry->user},
        {"WMLRC_SERVICE", entry->service},
        {"WMLRC_LOOK", entry->look},
        {"WMLRC_CAMERA", entry->camera},
        {"WMLRC_COVER", entry->cover},
        {"WMLRC_CALLER", caller},
        {"WMLRC_BY", entry->by},
    };
    /* No allocation: running out of memory is logged too. */
    static char texts[COUNT_OF(fields)][LINE_SIZE + 2 * NUMBER_SIZE];
    struct iovec parts[COUNT_OF(fields)];
    int count = 0;
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        const char *value = fields[i][1];
        if (!value || !*value)
            continue;
        snprintf(texts[i], sizeof *texts, "%s=%s", fields[i][0],
                 value == line ? line : printable(value).text);
        parts[count++] = (struct iovec){texts[i], strlen(texts[i])};
    }
    sd_journal_sendv(parts, count);
}

const char *audit_write(const struct audit_entry *entry)
{
    static char line[LINE_SIZE];
    snprintf(line, sizeof line,
             "%s outcome=%s camera=%s cover=%s time=%.0fms caller=%u user=\"%s\" service=\"%s\"",
             entry->event, entry->outcome, entry->camera_was_on ? "on" : "off",
             entry->cover ? entry->cover : "none", entry->seconds * 1000, entry->caller,
             quotable(entry->user).text, quotable(entry->service).text);
    append(line, "reason", entry->reason);
    append(line, "look", entry->look);
    append(line, "device", entry->camera);
    append(line, "by", entry->by);
    /* Without a journal, sending to it reports success. */
    if (access("/run/systemd/journal/socket", F_OK) == 0)
        send_to_journal(entry, line);
    else
        syslog(LOG_AUTHPRIV | entry->priority, "%s", line);
    return line;
}
