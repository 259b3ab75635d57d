#include "wav.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static struct file {
    const char *path;
    int descriptor;
    SNDFILE *sound;
    SF_INFO info;
    unsigned long long altered; /* samples that did not fit */
} input, output;

static char *volatile temporary_path;

static void remove_temporary(void)
{
    if (temporary_path)
        unlink(temporary_path);
}

static void end_by_signal(int number)
{
    remove_temporary();
    raise(number);
}

static void remove_temporary_at_any_end(void)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ};
    struct sigaction action = {.sa_handler = end_by_signal, .sa_flags = (int)SA_RESETHAND};
    for (size_t index = 0; index < sizeof signals / sizeof *signals; index++)
        sigaction(signals[index], &action, NULL);
    atexit(remove_temporary);
}

/* Refuses an output that must not be replaced, and gives the permissions for the new one. */
static mode_t check_output(void)
{
    struct stat source, existing;
    if (stat(output.path, &existing) != 0) {
        if (errno != ENOENT)
            err(EXIT_FAILURE, "cannot write %s", output.path);
        mode_t mask = umask(0);
        umask(mask);
        return 0666 & ~mask;
    }
    if (fstat(input.descriptor, &source) != 0)
        err(EXIT_FAILURE, "cannot read %s", input.path);
    if (source.st_dev == existing.st_dev && source.st_ino == existing.st_ino)
        errx(EXIT_FAILURE, "%s is the input; name another file for the output", output.path);
    if (!S_ISREG(existing.st_mode))
        errx(EXIT_FAILURE, "cannot write %s: it is not a regular file", output.path);
    /* With the real path, a symbolic link stays a link. */
    char *real = access(output.path, W_OK) == 0 ? realpath(output.path, NULL) : NULL;
    if (!real)
        err(EXIT_FAILURE, "cannot write %s", output.path);
    output.path = real;
    return existing.st_mode & 0777;
}

static void open_output(void)
{
    mode_t mode = check_output();
    char *path;
    if (asprintf(&path, "%s/.audio-XXXXXX", dirname(strdupa(output.path))) < 0)
        err(EXIT_FAILURE, "cannot write %s", output.path);
    remove_temporary_at_any_end();
    temporary_path = path;
    output.descriptor = mkstemp(path);
    if (output.descriptor < 0 || fchmod(output.descriptor, mode) != 0)
        err(EXIT_FAILURE, "cannot write %s", output.path);

    output.info = input.info;
    if ((output.info.format & SF_FORMAT_SUBMASK) == SF_FORMAT_MPEG_LAYER_III) {
        warnx("libsndfile cannot write MP3 into a WAV file; the output is 16-bit PCM");
        output.info.format = SF_FORMAT_WAV | SF_FORMAT_PCM_16;
    }
    output.sound = sf_open_fd(output.descriptor, SFM_WRITE, &output.info, SF_FALSE);
    if (!output.sound)
        errx(EXIT_FAILURE, "cannot write %s: %s", output.path, sf_strerror(NULL));

    /* That chunk holds the time of writing, so two runs would give different files. */
    sf_command(output.sound, SFC_SET_ADD_PEAK_CHUNK, NULL, SF_FALSE);
    int speakers[CHANNELS_MAX];
    int size = input.info.channels * (int)sizeof *speakers;
    if (sf_command(input.sound, SFC_GET_CHANNEL_MAP_INFO, speakers, size))
        sf_command(output.sound, SFC_SET_CHANNEL_MAP_INFO, speakers, size);
}

SF_INFO wav_open(const char *input_path, const char *output_path)
{
    input.path = input_path;
    output.path = output_path;
    input.descriptor = open(input.path, O_RDONLY);
    if (input.descriptor < 0)
        err(EXIT_FAILURE, "cannot read %s", input.path);
    input.sound = sf_open_fd(input.descriptor, SFM_READ, &input.info, SF_FALSE);
    if (!input.sound)
        errx(EXIT_FAILURE, "cannot read %s: %s", input.path, sf_strerror(NULL));
    if (input.info.channels > CHANNELS_MAX)
        errx(EXIT_FAILURE, "cannot read %s: it has more than %d channels", input.path, CHANNELS_MAX);
    open_output();
    return input.info;
}

void wav_read(struct block *block)
{
    double values[BLOCK_SAMPLES];
    sf_count_t frames = sf_readf_double(input.sound, values, BLOCK_SAMPLES / input.info.channels);
    if (sf_error(input.sound))
        errx(EXIT_FAILURE, "cannot read %s: %s", input.path, sf_strerror(input.sound));
    block->frames = (uint32_t)frames;
    for (sf_count_t at = 0; at < frames * input.info.channels; at++) {
        double value = values[at] * (double)FULL_SCALE;
        if (!(fabs(value) <= (double)SAMPLE_LIMIT)) {
            value = isfinite(values[at]) ? copysign((double)SAMPLE_LIMIT, value) : 0;
            input.altered++;
        }
        block->samples[at] = llrint(value);
    }
}

static sf_count_t write_floating(const int64_t *samples, sf_count_t count)
{
    double values[BLOCK_SAMPLES];
    for (sf_count_t at = 0; at < count; at++)
        values[at] = (double)samples[at] / (double)FULL_SCALE;
    return sf_write_double(output.sound, values, count);
}

/* libsndfile keeps the top `bits` of each int, so rounding and clipping are done here. */
static sf_count_t write_integers(const int64_t *samples, sf_count_t count, int bits)
{
    int values[BLOCK_SAMPLES];
    for (sf_count_t at = 0; at < count; at++) {
        int64_t value = (samples[at] + (FULL_SCALE >> bits)) >> (FRACTION_BITS - 31);
        output.altered += value > INT32_MAX || value < INT32_MIN;
        /* INT32_MIN itself has no negative, which the companding encoders take. */
        values[at] = value > INT32_MAX ? INT32_MAX : value < -INT32_MAX ? -INT32_MAX : (int)value;
    }
    return sf_write_int(output.sound, values, count);
}

static sf_count_t write_samples(const int64_t *samples, sf_count_t count)
{
    switch (output.info.format & SF_FORMAT_SUBMASK) {
    case SF_FORMAT_FLOAT:
    case SF_FORMAT_DOUBLE:
        return write_floating(samples, count);
    case SF_FORMAT_PCM_U8:
    case SF_FORMAT_PCM_S8:
        return write_integers(samples, count, 8);
    case SF_FORMAT_PCM_24:
        return write_integers(samples, count, 24);
    case SF_FORMAT_PCM_32:
        return write_integers(samples, count, 32);
    default:
        return write_integers(samples, count, 16);
    }
}

static sf_count_t frames_written;

void wav_write(const struct block *block)
{
    sf_count_t count = (sf_count_t)block->frames * block->channels;
    if (write_samples(block->samples, count) != count)
        errx(EXIT_FAILURE, "cannot write %s: %s", output.path, sf_strerror(output.sound));
    frames_written += block->frames;
}

/* Closing can hide a failed write, so the length is read back. */
static void check_length(void)
{
    SF_INFO info = {0};
    SNDFILE *sound = sf_open(temporary_path, SFM_READ, &info);
    if (!sound || info.frames < frames_written)
        errx(EXIT_FAILURE, "cannot write %s: it came out incomplete", output.path);
    if (info.frames > frames_written)
        warnx("the encoding fills its last block with %lld frames of silence",
              (long long)(info.frames - frames_written));
    sf_close(sound);
}

void wav_finish(void)
{
    sf_close(input.sound);
    int error = sf_close(output.sound);
    if (error)
        errx(EXIT_FAILURE, "cannot write %s: %s", output.path, sf_error_number(error));
    check_length();
    if (fsync(output.descriptor) != 0 || rename(temporary_path, output.path) != 0)
        err(EXIT_FAILURE, "cannot write %s", output.path);
    temporary_path = NULL;

    if (input.altered)
        warnx("%llu input samples were not finite (now 0) or over 144 dB above full scale (now limited)",
              input.altered);
    if (output.altered)
        warnx("%llu output samples were clipped at full scale", output.altered);
}
