#include "report/base/units.h"

#include "report/base/memory.h"
#include "report/base/text.h"

double units_seconds(int64_t nanoseconds)
{
    return (double)nanoseconds / 1e9;
}

const char *units_duration(double seconds)
{
    long whole = (long)(seconds + 0.5);
    if (seconds < 0.0005)
        return "<1 ms";
    if (seconds < 0.9995)
        return text_format("%.0f ms", seconds * 1000);
    if (seconds < 9.95)
        return text_format("%.1f s", seconds);
    if (whole < 60)
        return text_format("%ld s", whole);
    if (whole < 3600)
        return text_format("%ldm %02lds", whole / 60, whole % 60);
    return text_format("%ldh %02ldm", whole / 3600, whole / 60 % 60);
}

const char *units_bytes(uint64_t bytes)
{
    static const char *const units[] = {"B", "kB", "MB", "GB", "TB"};
    double amount = (double)bytes;
    size_t unit = 0;
    for (; amount >= 999.5 && unit + 1 < COUNT(units); unit++)
        amount /= 1000;
    return text_format("%.*f %s", unit > 0 && amount < 99.95, amount, units[unit]);
}

const char *units_memory(int64_t bytes)
{
    double mebibytes = bytes > 0 ? (double)bytes / (1 << 20) : 0;
    return mebibytes < 1024
               ? text_format("%.*f MiB", mebibytes > 0 && mebibytes < 1 ? 2 : 0, mebibytes)
               : text_format("%.1f GiB", mebibytes / 1024);
}
