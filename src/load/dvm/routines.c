#include "load/dvm/routines.h"

#include "base/memory.h"
#include "base/scan.h"

#include <string.h>

static const struct {
    const char *name, *routines;
} classes[] = {
    {"interval", "binter_ einter_ bsloop_ bploop_ enloop_"},
    {"parallel loop", "crtpl_ mappl_ dopl_ endpl_"},
    {"shadow", "crtshg_ inssh_ insshd_ incsh_ incshd_ delshg_ strtsh_ waitsh_ sendsh_ recvsh_ "
               "imlast_ exfrst_ across_"},
    {"reduction", "crtrg_ crtred_ insred_ delred_ delrg_ strtrd_ waitrd_"},
    {"remote access",
     "crtrbl_ crtrbp_ loadrb_ waitrb_ crtbg_ insrb_ loadbg_ waitbg_ delrb_ delbg_"},
    {"distributed array", "crtda_ align_ realn_ delda_ arrcpy_ aarrcp_ waitcp_"},
    {"mapping", "crtps_ delps_ getps_ psview_ setelw_ getam_ getamr_ mapam_ runam_ stopam_ "
                "crtamv_ delamv_ blkdiv_ distr_ redis_"},
    {"I/O", "biof_ eiof_ srmem_"},
    {"message passing", "bsynch_ tsynch_"},
};

static const char *const message_prefixes[] = {"rtl_", "mps_", "MPI_", "red_", "shd_", "io_"};

/* The library wraps these as dvm_NAME, and some as dvm_void_NAME. */
static const char file_calls[] =
    "access clearerr close creat dfread dfwrite fclose feof ferror fflush fgetc fgetpos fgets "
    "fopen fprintf fputc fputs fread freopen fscanf fseek fsetpos fstat ftell fwrite getc getchar "
    "gets lseek open perror printf putc putchar puts read remove rename rewind scanf setbuf "
    "setvbuf stat tmpfile tmpnam ungetc unlink vfprintf vfscanf vprintf vscanf write";

static bool is_in_word_list(const char *name, const char *words)
{
    for (size_t size; (size = strcspn(words, " ")); words = skip_blanks(words + size))
        if (strncmp(name, words, size) == 0 && !name[size])
            return true;
    return false;
}

const char *dvm_routine_class(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        if (is_in_word_list(name, classes[i].routines))
            return classes[i].name;
    for (size_t i = 0; i < COUNT_OF(message_prefixes); i++)
        if (starts_with(name, message_prefixes[i]))
            return "message passing";
    bool is_wrapper = scan_literal(&name, "dvm_void_") || scan_literal(&name, "dvm_");
    return is_wrapper && is_in_word_list(name, file_calls) ? "I/O" : "other";
}

enum dvm_effect dvm_routine_effect(const char *name)
{
    if (strcmp(name, "binter_") == 0)
        return DVM_OPENS_USER_INTERVAL;
    if (strcmp(name, "bsloop_") == 0)
        return DVM_OPENS_SEQUENTIAL_LOOP;
    if (strcmp(name, "bploop_") == 0)
        return DVM_OPENS_PARALLEL_LOOP;
    return is_in_word_list(name, "einter_ enloop_") ? DVM_CLOSES_INTERVAL : DVM_NO_EFFECT;
}

enum activity dvm_routine_activity(const char *name)
{
    static const char *const communication_classes[] = {"shadow", "reduction", "remote access",
                                                        "message passing"};
    const char *class = dvm_routine_class(name);
    for (size_t i = 0; i < COUNT_OF(communication_classes); i++)
        if (strcmp(class, communication_classes[i]) == 0)
            return ACTIVITY_COMMUNICATION;
    return strcmp(class, "I/O") == 0 ? ACTIVITY_IO : ACTIVITY_COMPUTE;
}
