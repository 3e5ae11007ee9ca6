#include "cli/stack/survey.h"

#include <string.h>

#include "cli/stack/catalogue.h"
#include "cli/stack/review.h"
#include "common/settings/services.h"

struct survey {
    void (*visit)(const struct surveyed *surveyed, void *context);
    void *context;
};

static bool visit_service(const char *service, void *context)
{
    const struct survey *survey = context;
    struct error error;
    struct stack *stack = stack_load(service, NULL, &error);
    struct surveyed surveyed = {.service = service,
                                .stack = stack,
                                .fault = stack ? NULL : error.text,
                                .listed = services_include(SERVICES_PATH, service),
                                .face_is_on = stack && review_face_is_on(stack, service)};
    survey->visit(&surveyed, survey->context);
    stack_free(stack);
    return false;
}

static bool visit_if_missed(const char *name, void *context)
{
    char service[WIRE_SERVICE_SIZE];
    return catalogue_spell(name, service) && (!service_has_file(service) || strchr(service, '.')) &&
           visit_service(service, context);
}

void survey_stacks(void (*visit)(const struct surveyed *surveyed, void *context), void *context)
{
    struct survey survey = {visit, context};
    stacks_find(visit_service, &survey);
    services_find(SERVICES_PATH, visit_if_missed, &survey);
}
