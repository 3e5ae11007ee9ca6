/* libwmlrc: enrol a face, or load a user's model, and check pictures against it with the code that
 * face login runs. wmlrc(3) is the manual. Link with `pkg-config --cflags --libs wmlrc`.
 *
 * A match is not a login: it is of one picture, with no nod, no check for a printed photo and no
 * limit on tries. To authenticate someone, use PAM.
 *
 * A function that fails returns NULL or false and fills in `error`, unless that is NULL. */
#ifndef WMLRC_H
#define WMLRC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum wmlrc_method { WMLRC_NETWORK, WMLRC_PIXELS /* weaker, but needs no networks */ };
enum wmlrc_security { WMLRC_STANDARD, WMLRC_STRICT };
enum wmlrc_cover { WMLRC_BARE, WMLRC_MASK, WMLRC_SUNGLASSES };

enum { WMLRC_FACES_MIN = 1, WMLRC_FACES_MAX = 100, WMLRC_ERROR_SIZE = 512 };

struct wmlrc_error {
    char text[WMLRC_ERROR_SIZE]; /* a sentence for a person */
};

struct wmlrc_score {
    bool matches; /* the value is above the threshold, and the cover and the method are allowed */
    float value, threshold;
    enum wmlrc_cover cover; /* which decides the threshold */
};

/* Each is freed on its own, in any order. Freeing NULL does nothing. */
struct wmlrc_matcher;
struct wmlrc_face;  /* the face in one picture */
struct wmlrc_look;  /* one person, enrolled */
struct wmlrc_model; /* a user's stored looks, and the settings to judge by */

/* `networks` is a folder of weights files, or NULL for the installed ones. */
struct wmlrc_matcher *wmlrc_matcher_open(enum wmlrc_method method, const char *networks,
                                         struct wmlrc_error *error);
void wmlrc_matcher_free(struct wmlrc_matcher *matcher);

/* These find the face in a picture, and fail if none is usable. A buffer has three bytes a pixel,
 * and rows that start `stride` apart. */
struct wmlrc_face *wmlrc_face_from_photo(struct wmlrc_matcher *matcher, const char *path,
                                         struct wmlrc_error *error);
struct wmlrc_face *wmlrc_face_from_rgb(struct wmlrc_matcher *matcher, const uint8_t *pixels,
                                       int width, int height, size_t stride,
                                       struct wmlrc_error *error);
void wmlrc_face_free(struct wmlrc_face *face);

/* Why the face is unfit to enrol, such as "blurred", or NULL. It can be scored all the same. */
const char *wmlrc_face_flaw(const struct wmlrc_face *face);

/* Makes a look of up to WMLRC_FACES_MAX faces. Those with a flaw are passed over; at least
 * WMLRC_FACES_MIN must remain, all of one person. */
struct wmlrc_look *wmlrc_look_enrol(struct wmlrc_face *const *faces, size_t count,
                                    struct wmlrc_error *error);
void wmlrc_look_free(struct wmlrc_look *look);

/* Fails if the face and the look come from different methods or networks. */
bool wmlrc_look_score(struct wmlrc_look *look, const struct wmlrc_face *face,
                      enum wmlrc_security security, struct wmlrc_score *score,
                      struct wmlrc_error *error);

/* Reads a model that the service wrote, such as /var/lib/wmlrc/UID.model. `settings` is the path of
 * a wmlrc.conf, or NULL for the installed one. */
struct wmlrc_model *wmlrc_model_load(const char *path, const char *settings,
                                     struct wmlrc_error *error);
void wmlrc_model_free(struct wmlrc_model *model);

/* The name under which it was enrolled. It lives as long as the model. */
const char *wmlrc_model_user(const struct wmlrc_model *model);

/* The face against the model's best look. Fails if none comes from the face's method and network.
 */
bool wmlrc_model_check(const struct wmlrc_model *model, const struct wmlrc_face *face,
                       struct wmlrc_score *score, struct wmlrc_error *error);

#ifdef __cplusplus
}
#endif

#endif
