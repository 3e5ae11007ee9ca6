/* Enrols a person from photos, and says whether another picture shows them.
 *
 *     cc compare.c $(pkg-config --cflags --libs wmlrc) -o compare
 *     ./compare who.jpg alice/1.jpg alice/2.jpg alice/3.jpg
 */
#include <stdio.h>
#include <wmlrc.h>

enum { SAME_PERSON, SOMEONE_ELSE, TROUBLE };

static struct wmlrc_look *enrol(struct wmlrc_matcher *matcher, char **paths,
                                struct wmlrc_error *error)
{
    struct wmlrc_face *faces[WMLRC_FACES_MAX];
    size_t count = 0;
    for (; *paths && count < WMLRC_FACES_MAX; paths++) {
        faces[count] = wmlrc_face_from_photo(matcher, *paths, error);
        if (faces[count])
            count++;
        else
            fprintf(stderr, "%s\n", error->text);
    }
    struct wmlrc_look *look = wmlrc_look_enrol(faces, count, error);
    while (count > 0)
        wmlrc_face_free(faces[--count]);
    return look;
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        fputs("usage: compare PICTURE PHOTO...\n", stderr);
        return TROUBLE;
    }
    struct wmlrc_error error;
    struct wmlrc_matcher *matcher = wmlrc_matcher_open(WMLRC_NETWORK, NULL, &error);
    struct wmlrc_look *look = matcher ? enrol(matcher, argv + 2, &error) : NULL;
    struct wmlrc_face *face = look ? wmlrc_face_from_photo(matcher, argv[1], &error) : NULL;

    int status = TROUBLE;
    struct wmlrc_score score;
    if (face && wmlrc_look_score(look, face, WMLRC_STANDARD, &score, &error)) {
        static const char *const covers[] = {
            [WMLRC_BARE] = "bare", [WMLRC_MASK] = "mask", [WMLRC_SUNGLASSES] = "sunglasses"};
        printf("%s: score %.3f, threshold %.3f, %s\n",
               score.matches ? "the same person" : "someone else", score.value, score.threshold,
               covers[score.cover]);
        status = score.matches ? SAME_PERSON : SOMEONE_ELSE;
    } else {
        fprintf(stderr, "%s\n", error.text);
    }
    wmlrc_face_free(face);
    wmlrc_look_free(look);
    wmlrc_matcher_free(matcher);
    return status;
}
