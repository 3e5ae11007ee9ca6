#include "eval/list.h"

#include <ctype.h>
#include <dirent.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "common/base/file.h"
#include "common/base/folder.h"
#include "common/base/memory.h"
#include "common/base/text.h"

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* The photo's name is `path` less its first `folder_length` bytes. */
static bool add_photo(struct list *list, const char *person, const char *path, size_t folder_length,
                      struct error *error)
{
    struct stat status;
    if (list->count == LIST_PHOTOS_MAX)
        return FAIL(error, "more than the limit of %d photos", LIST_PHOTOS_MAX);
    if (strpbrk(person, "\t\r\n") || strpbrk(path + folder_length, "\t\r\n"))
        return FAIL(error, "%s has a tab or a line end in its name; rename it", path);
    if (stat(path, &status) != 0)
        return FAIL(error, "%s: %m", path);
    if (!S_ISREG(status.st_mode))
        return FAIL(error, "%s is not a photo file", path);
    bool full = (list->count & (list->count - 1)) == 0;
    if (full)
        list->photos = reallocate(list->photos, 2 * list->count, sizeof *list->photos);
    char *copy = formatted("%s", path);
    list->photos[list->count++] = (struct listed_photo){
        .path = copy, .name = copy + folder_length, .person = formatted("%s", person)};
    return true;
}

static bool add_person_folder(struct list *list, const char *top, const char *person,
                              struct error *error)
{
    struct photo_paths photos = {0};
    char *folder = formatted("%s/%s", top, person);
    bool added =
        person[0] == '.' || !is_folder(folder) || photo_paths_add_folder(&photos, folder, error);
    for (size_t i = 0; added && i < photos.count; i++)
        added = add_photo(list, person, photos.paths[i], strlen(top) + 1, error);
    photo_paths_free(&photos);
    free(folder);
    return added;
}

static bool read_folder(struct list *list, const char *top, struct error *error)
{
    struct dirent **entries = NULL;
    int count = scandir(top, &entries, NULL, versionsort);
    if (count < 0)
        return FAIL(error, "%s: %m", top);
    bool read = true;
    for (int i = 0; i < count; i++) {
        read = read && add_person_folder(list, top, entries[i]->d_name, error);
        free(entries[i]);
    }
    free(entries);
    if (read && list->count == 0)
        return FAIL(error, "%s has no photos in sub-folders; it needs one for each person", top);
    return read;
}

/* Spreadsheets save tab-separated "Unicode text" as UTF-16. NULL if it is damaged. */
static char *from_utf16(char *bytes, size_t *size)
{
    size_t room = 2 * *size;
    char *text = allocate(room + 1, 1), *end = text;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    bool converted = iconv(converter, &bytes, size, &end, &room) == 0;
    iconv_close(converter);
    *size = (size_t)(end - text);
    if (converted)
        return text;
    free(text);
    return NULL;
}

static char *load_text(const char *path, struct error *error)
{
    size_t size = 0;
    char *text = file_load(path, LIST_BYTES_MAX, &size, error);
    if (!text)
        return NULL;
    if (strncmp(text, "\xff\xfe", 2) == 0 || strncmp(text, "\xfe\xff", 2) == 0) {
        char *wide = text;
        text = from_utf16(wide, &size);
        free(wide);
    }
    if (text && strlen(text) == size)
        return text;
    error_set(error, "%s is not text; a list has a line person<TAB>path for each photo", path);
    free(text);
    return NULL;
}

/* Cuts off the next line, whether it ends in LF, CRLF or CR. */
static char *next_line(char **rest)
{
    char *line = *rest, *end = line + strcspn(line, "\r\n");
    *rest = end + (strncmp(end, "\r\n", 2) == 0 ? 2 : *end != '\0');
    *end = '\0';
    return line;
}

/* Cuts off the next field, without the spaces or a spreadsheet's quotes around it. */
static const char *next_field(char **rest)
{
    char *field = strsep(rest, "\t");
    if (!field)
        return "";
    field += strspn(field, " ");
    char *end = field + strlen(field);
    while (end > field && isspace((unsigned char)end[-1]))
        end--;
    *end = '\0';
    if (end - field < 2 || field[0] != '"' || end[-1] != '"')
        return field;
    char *to = field;
    for (const char *from = field + 1; from < end - 1; from++) {
        *to++ = *from;
        from += from[0] == '"' && from[1] == '"';
    }
    *to = '\0';
    return field;
}

/* `folder` is the list's own, with its last slash, or empty. */
static bool read_line(struct list *list, char *line, const char *folder, struct error *error)
{
    const char *person = next_field(&line), *name = next_field(&line);
    bool more = line && line[strspn(line, " \t")];
    bool blank = !*person && !*name && !more;
    bool comment = person[0] == '#' && !*name;
    bool heading = strcasecmp(person, "person") == 0 && strcasecmp(name, "path") == 0;
    if (blank || comment || heading)
        return true;
    if (!*person || !*name || more)
        return FAIL(error, "expected a person, one tab and a path");
    if (name[0] == '/')
        folder = "";
    char *path = formatted("%s%s", folder, name);
    bool added = add_photo(list, person, path, strlen(folder), error);
    free(path);
    return added;
}

static bool read_file(struct list *list, const char *path, struct error *error)
{
    char *text = load_text(path, error);
    if (!text)
        return false;
    const char *slash = strrchr(path, '/');
    char *folder = formatted("%.*s", slash ? (int)(slash + 1 - path) : 0, path);
    char *rest = text_after_bom(text);
    bool read = true;
    for (size_t number = 1; read && *rest; number++)
        if (!read_line(list, next_line(&rest), folder, error))
            read = FAIL(error, "%s, line %zu: %s", path, number, error->text);
    if (read && list->count == 0)
        read = FAIL(error, "%s lists no photos", path);
    free(folder);
    free(text);
    return read;
}

static int compare_people(const void *left, const void *right)
{
    return strverscmp(*(const char *const *)left, *(const char *const *)right);
}

static void index_people(struct list *list)
{
    const char **people = allocate(list->count, sizeof *people);
    for (size_t i = 0; i < list->count; i++)
        people[i] = list->photos[i].person;
    qsort(people, list->count, sizeof *people, compare_people);
    for (size_t i = 0; i < list->count; i++)
        if (i == 0 || strcmp(people[i], people[list->people_count - 1]) != 0)
            people[list->people_count++] = people[i];
    list->people = people;
    for (size_t i = 0; i < list->count; i++)
        list->photos[i].person_index = list_find_person(list, list->photos[i].person);
}

bool list_load(const char *path, struct list *list, struct error *error)
{
    *list = (struct list){0};
    bool loaded = is_folder(path) ? read_folder(list, path, error) : read_file(list, path, error);
    if (loaded)
        index_people(list);
    else
        list_free(list);
    return loaded;
}

void list_free(struct list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free(list->photos[i].path);
        free(list->photos[i].person);
    }
    free(list->photos);
    free(list->people);
    *list = (struct list){0};
}

size_t list_find_person(const struct list *list, const char *person)
{
    const char **found =
        bsearch(&person, list->people, list->people_count, sizeof *found, compare_people);
    return found ? (size_t)(found - list->people) : list->people_count;
}
