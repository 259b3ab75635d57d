/* yoke embed: wraps an image in an object file for the host. The host's assembler writes it, since only that
 * knows the host's relocations. */
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/recipe.h"
#include "host/image_embedded.h"

enum {
    SYMBOL,
    IMAGE,
    OUTPUT,
    OPERANDS
};

struct links {
    const struct image *image;
    struct problem *problem;
    const char *names[IMAGE_LINK_BYTES_MAX / sizeof(uint64_t)]; /* by 64-bit word of the section */
};

static error_t parse(int key, char *value, struct argp_state *state)
{
    if (key == ARGP_KEY_END && state->arg_num < OPERANDS)
        argp_error(state, "it takes a symbol, an image and the object file to write");
    if (key != ARGP_KEY_ARG || state->arg_num >= OPERANDS)
        return ARGP_ERR_UNKNOWN;
    ((char **)state->input)[state->arg_num] = value;
    return 0;
}

/* Nothing else is safe to put before the assembler. */
static bool is_identifier(const char *name)
{
    for (const char *letter = name; *letter; letter++)
        if (!isalnum((unsigned char)*letter) && *letter != '_')
            return false;
    return *name && !isdigit((unsigned char)*name);
}

static int note_link(void *context, const char *name, uint64_t offset)
{
    struct links *links = context;
    if ((*name && !is_identifier(name)) || offset % sizeof(uint64_t))
        return problem_set(links->problem, YOKE_ERROR_IMAGE, "%s: %s%s is misaligned or names no C variable",
                           links->image->path, IMAGE_LINK_PREFIX, name);
    links->names[offset / sizeof(uint64_t)] = *name ? name : ".Limage";
    return 0;
}

static void write_source(int source, const char *symbol, int image, const struct links *links)
{
    const struct image_section *section = image_section(links->image, IMAGE_LINK_SECTION);
    uint64_t words = section ? (section->size + sizeof(uint64_t) - 1) / sizeof(uint64_t) : 0;
    dprintf(source, ".section .spe.elf,\"a\",%%progbits\n.balign 128\n.Limage: .incbin \"/dev/fd/%d\"\n",
            image);
    dprintf(source, ".data\n.balign 16\n.Llinks:\n");
    for (uint64_t word = 0; word < words; word++)
        dprintf(source, ".dc.a %s\n.balign 8\n", links->names[word] ? links->names[word] : "0");
    dprintf(source, ".globl %1$s\n.type %1$s,%%object\n%1$s: .long %2$zu\n.balign %3$zu\n", symbol,
            3 * sizeof(void *), sizeof(void *));
    dprintf(source, ".dc.a .Limage, %s\n.size %s,%zu\n", words ? ".Llinks" : "0", symbol, 3 * sizeof(void *));
    dprintf(source, ".section .note.GNU-stack,\"\",%%progbits\n");
}

static int assemble(int source, char *output)
{
    static struct recipe recipe;
    if (!recipe_add(&recipe, TARGET_NATIVE, "yoke"))
        return CLI_FAILURE;
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", source);
    char *command[] = {recipe.parts[RECIPE_COMPILER].items[0], "-c", "-xassembler", path, "-o", output, NULL};
    int status = cli_run_tool(command, false);
    if (status < 0)
        return cli_fail("cannot run %s: %s; install the package gcc", command[0], strerror(errno));
    return status == 0 ? 0 : cli_fail("cannot write %s", output);
}

static bool are_one_file(const char *one, const char *other)
{
    struct stat first, second;
    return stat(one, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static int embed(const struct image *image, char *const *operands)
{
    struct problem problem;
    struct links links = {.image = image, .problem = &problem};
    if (image_check_embeddable(image, &problem) < 0 ||
        image_find_links(image, note_link, &links, &problem) < 0)
        return cli_fail("%s", problem.text);
    /* Both stay open for the assembler, so no path of the user's has to be quoted for it. */
    int copy = memfd_create("image", 0), source = memfd_create("source", 0);
    if (copy < 0 || source < 0 || write(copy, image->bytes, image->size) != (ssize_t)image->size)
        return cli_fail("cannot copy %s: %s", image->path, strerror(errno));
    write_source(source, operands[SYMBOL], copy, &links);
    return assemble(source, operands[OUTPUT]);
}

int command_embed(int argc, char **argv)
{
    struct argp parser = {.parser = parse,
                          .args_doc = "SYMBOL IMAGE OUT.o",
                          .doc = "Wraps an image of any target in an object file for a host program, which "
                                 "finds it as `extern yoke_program SYMBOL`."};
    char *operands[OPERANDS];
    argp_parse(&parser, argc, argv, 0, NULL, operands);
    if (!is_identifier(operands[SYMBOL]))
        return cli_fail("'%s' cannot be the name of a C variable", operands[SYMBOL]);
    if (are_one_file(operands[IMAGE], operands[OUTPUT]))
        return cli_fail("%s is the image itself; name another file to write", operands[OUTPUT]);
    struct problem problem;
    struct image *image = image_open(operands[IMAGE], &problem);
    if (!image)
        return cli_fail("%s", problem.text);
    int status = embed(image, operands);
    image_close(image);
    return status;
}
