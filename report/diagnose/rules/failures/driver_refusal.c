/* The results of the driver's start that their topic explains, and device files that cannot be
 * opened, which give any of several. */
#include "report/diagnose/rules/causes/weigh.h"
#include "report/diagnose/rules/parts.h"
#include "report/knowledge/failures/results.h"

static const struct topic *topic_of(const struct examination *exam)
{
    const char *name = result_meaning(exam->driver.refuser, exam->driver.error).topic;
    if (exam->facts->system.device_denied)
        return topic_find("device-refused");
    /* The rule's own check knows more about these. */
    bool own = text_has_word("no-device gpu-index call-failed", name) ||
               (text_equal(name, "driver-unknown") && !exam->facts->state.uvm_misnumbered);
    return own ? NULL : topic_find(name);
}

void check_driver_refusal(const struct examination *exam, finding_list *findings)
{
    const struct driver *driver = &exam->driver;
    const struct topic *topic = driver->error && !exam->explained.gpu ? topic_of(exam) : NULL;
    if (!topic)
        return;
    struct inquiry inquiry = inquiry_start(exam, exam->process, topic, NULL);
    struct finding *finding =
        findings_add(findings, driver->error_in_probe ? SEVERITY_NOTE : SEVERITY_ERROR,
                     BASIS_MEASURED, "%s", topic->headline);
    finding->explains.gpu = true;
    finding_say(finding, "result", "%s", result_describe(driver->refuser, driver->error));
    finding_adopt(finding, causes_weigh(&inquiry));
}
