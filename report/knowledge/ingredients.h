/* What the parts of a compile cache's key mean. */
#ifndef REPORT_KNOWLEDGE_INGREDIENTS_H
#define REPORT_KNOWLEDGE_INGREDIENTS_H

/* A change of a later one brings changes of the earlier ones with it. */
enum ingredient_kind { INGREDIENT_SETTING, INGREDIENT_INPUT, INGREDIENT_GRAPH, INGREDIENT_RELEASE };

enum ingredient_kind ingredient_kind_of(const char *name);

/* "Inductor's setting max_autotune" for "inductor_config[max_autotune]" */
const char *ingredient_title(const char *name);

#endif
