#include "cli/stack/catalogue.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/base/text.h"
#include "common/settings/services.h"

static const char raises[] = "The prompt does not stop a program that already runs as you: it can "
                             "answer with Enter while you face the camera.";
static const char switches[] = "With su, anyone who has a shell at this machine's desk can become "
                               "an enrolled user who faces the camera, and so can their programs.";
static const char greets[] = "A face unlocks no keyring, wallet or encrypted home. Type the "
                             "password at the first login if you have one of those.";

static const struct entry {
    const char *name, *twin, *aliases[2], *caution;
    bool needs_no_file;
} entries[] = {
    {.name = "sudo", .twin = "sudo-i", .caution = raises},
    {.name = "su", .twin = "su-l", .caution = switches},
    {.name = "doas", .caution = raises},
    {.name = "polkit-1", .aliases = {"polkit", "pkexec"}, .caution = raises},
    {.name = "login", .caution = greets},
    {.name = "gdm-password", .aliases = {"gdm", "gdm3"}, .caution = greets},
    {.name = "sddm", .caution = greets},
    {.name = "lightdm", .aliases = {"light-locker", "slick-greeter"}, .caution = greets},
    {.name = "greetd", .caution = greets},
    {.name = "lxdm", .caution = greets},
    {.name = "kde", .aliases = {"kscreenlocker"}, .needs_no_file = true},
    {.name = "cinnamon-screensaver", .aliases = {"cinnamon"}},
    {.name = "xfce4-screensaver", .aliases = {"xfce", "xfce4"}},
    {.name = "mate-screensaver", .aliases = {"mate"}},
    {.name = "gnome-screensaver"},
    {.name = "gnome-flashback"},
    {.name = XSECURELOCK, .needs_no_file = true},
    {.name = "gtklock"},
    {.name = "swaylock"},
    {.name = "hyprlock"},
    {.name = "i3lock"},
    {.name = "xscreensaver"},
};

static bool matches_any(const char *name, const char *const *patterns, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (patterns[i] && fnmatch(patterns[i], name, 0) == 0)
            return true;
    return false;
}

static const char *refusal_for(const char *name)
{
    static const char *const remote[] = {"ssh*",  "dropbear", "*remote*", "telnet*", "rlogin",
                                         "rsh",   "*ftp*",    "xrdp*",    "*vnc*",   "cockpit",
                                         "samba", "dovecot",  "openvpn*", "smtp*"};
    static const char *const shared[] = {"other", "common-*", "system-*", "password-auth"};
    if (matches_any(name, remote, COUNT_OF(remote)))
        return "its users are remote, and would get in on the face of whoever sits here";
    if (matches_any(name, shared, COUNT_OF(shared)))
        return "it is a file that many services share, remote ones included";
    return NULL;
}

bool catalogue_spell(const char *word, char name[WIRE_SERVICE_SIZE])
{
    bool fits = text_copy(name, WIRE_SERVICE_SIZE, word);
    for (char *letter = name; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return fits && isalnum((unsigned char)*name) &&
           !name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789._-")];
}

bool catalogue_find(const char *word, struct service *service, struct error *error)
{
    *service = (struct service){0};
    char *name = service->name;
    if (!catalogue_spell(word, name))
        return FAIL(error, "'%.80s' is not the name of a PAM service, such as sudo", word);

    service->refusal = refusal_for(name);
    for (const struct entry *entry = entries; entry < entries + COUNT_OF(entries); entry++) {
        const char *names[] = {entry->name, entry->twin, entry->aliases[0], entry->aliases[1]};
        if (!matches_any(name, names, COUNT_OF(names)))
            continue;
        *service = (struct service){.twin = entry->twin,
                                    .caution = entry->caution,
                                    .known = true,
                                    .needs_no_file = entry->needs_no_file};
        return text_copy(name, sizeof service->name, entry->name);
    }
    return true;
}
