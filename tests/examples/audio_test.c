/* Runs the audio example as a user does. The arguments are the command, up to the file names. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <dirent.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <sndfile.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define WAV(encoding) (SF_FORMAT_WAV | SF_FORMAT_##encoding)

static char **command;
static int command_length;
static char folder[32];
static int log_file;
static char printed[1 << 16];

static pid_t start(const char *input, const char *output)
{
    const char *arguments[8] = {0};
    memcpy(arguments, command, (size_t)command_length * sizeof *command);
    arguments[command_length] = input;
    arguments[command_length + 1] = output;
    log_file = fileno(tmpfile());
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, log_file, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, log_file, STDERR_FILENO);
    pid_t process;
    assert_int_equal(posix_spawn(&process, command[0], &actions, NULL, (char **)arguments, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    return process;
}

static void finish(pid_t process, bool succeeds, const char *text)
{
    int status;
    assert_int_equal(waitpid(process, &status, 0), process);
    ssize_t length = pread(log_file, printed, sizeof printed - 1, 0);
    printed[length > 0 ? length : 0] = '\0';
    if ((status == 0) != succeeds || !strstr(printed, text))
        fail_msg("expected \"%s\"; the status is %#x after:\n%s", text, (unsigned)status, printed);
}

static void run(const char *input, const char *output, bool succeeds, const char *text)
{
    finish(start(input, output), succeeds, text);
}

static void write_sound(const char *path, SF_INFO info, const double *samples)
{
    sf_count_t frames = info.frames;
    SNDFILE *sound = sf_open(path, SFM_WRITE, &info);
    assert_non_null(sound);
    assert_int_equal(sf_writef_double(sound, samples, frames), frames);
    sf_close(sound);
}

/* A different tone in each channel, over an offset for the high-pass to remove. */
static void write_tones(const char *path, SF_INFO info, double amplitude)
{
    double *samples = calloc((size_t)(info.frames * info.channels + 1), sizeof *samples);
    for (sf_count_t frame = 0; frame < info.frames; frame++)
        for (int channel = 0; channel < info.channels; channel++)
            samples[frame * info.channels + channel] =
                amplitude * (0.2 + 0.8 * sin((double)frame * 0.1 * (1 + channel % 7)));
    write_sound(path, info, samples);
    free(samples);
}

static void write_plain(const char *path)
{
    write_tones(path, (SF_INFO){.frames = 3000, .samplerate = 8000, .channels = 1, .format = WAV(PCM_16)},
                0.5);
}

static double *read_sound(const char *path, SF_INFO *info)
{
    *info = (SF_INFO){0};
    SNDFILE *sound = sf_open(path, SFM_READ, info);
    assert_non_null(sound);
    double *samples = calloc((size_t)(info->frames * info->channels + 1), sizeof *samples);
    assert_int_equal(sf_readf_double(sound, samples, info->frames), info->frames);
    sf_close(sound);
    return samples;
}

static void check_printed_levels(int channel, double peak, double mean_square)
{
    char label[32];
    snprintf(label, sizeof label, "channel %-3d peak ", channel + 1);
    const char *line = strstr(printed, label);
    assert_non_null(line);
    assert_true(fabs(strtod(line + strlen(label), NULL) - 20 * log10(peak)) < 0.06);
    assert_true(fabs(strtod(strstr(line, "RMS") + 3, NULL) - 10 * log10(mean_square)) < 0.06);
}

/* Compares the output and the printed levels with the filter worked out in floating point. */
static void check_result(const char *input, const char *output, double tolerance)
{
    SF_INFO in, out;
    double *source = read_sound(input, &in);
    double *result = read_sound(output, &out);
    assert_int_equal(out.frames, in.frames);
    assert_int_equal(out.samplerate, in.samplerate);
    assert_int_equal(out.channels, in.channels);
    assert_int_equal(out.format, in.format);

    bool clips = in.format != WAV(FLOAT) && in.format != WAV(DOUBLE);
    double high = 1 - exp(-2 * M_PI * 100 / in.samplerate);
    double low = 1 - exp(-2 * M_PI * 4000 / in.samplerate);
    for (int channel = 0; in.frames > 0 && channel < in.channels; channel++) {
        double rumble = 0, first = 0, second = 0, peak = 0, energy = 0;
        for (sf_count_t at = channel; at < in.frames * in.channels; at += in.channels) {
            double sample = isfinite(source[at]) ? source[at] : 0;
            rumble += high * (sample - rumble);
            first += low * (sample - rumble - first);
            second += low * (first - second);
            peak = fmax(peak, fabs(second));
            energy += second * second;
            double expected = clips ? fmax(-1, fmin(1, second)) : second;
            if (!(fabs(result[at] - expected) <= tolerance))
                fail_msg("format %#x, sample %ld: %g for %g", (unsigned)in.format, at, result[at], expected);
        }
        check_printed_levels(channel, peak, energy / (double)in.frames);
    }
    free(source);
    free(result);
}

static int count_files(void)
{
    int count = -2;
    DIR *listing = opendir(".");
    while (readdir(listing))
        count++;
    closedir(listing);
    return count;
}

static void every_format_keeps_its_shape(void **state)
{
    (void)state;
    static const struct {
        SF_INFO info;
        double amplitude;
        double tolerance;
    } files[] = {
        {{5001, 8000, 2, WAV(PCM_U8), 0, 0}, 0.7, 0.004},
        {{300001, 44100, 2, WAV(PCM_16), 0, 0}, 0.7, 2e-5},
        {{4000, 96000, 7, SF_FORMAT_WAVEX | SF_FORMAT_PCM_24, 0, 0}, 0.7, 2e-6},
        {{2048, 192000, 1, SF_FORMAT_RF64 | SF_FORMAT_PCM_32, 0, 0}, 0.7, 1e-5},
        {{3000, 48000, 3, WAV(FLOAT), 0, 0}, 30000, 0.1},
        {{3000, 22050, 1, WAV(DOUBLE), 0, 0}, 1e-4, 1e-7},
        {{3000, 8000, 1, WAV(ULAW), 0, 0}, 0.7, 0.02},
        {{3000, 8000, 2, WAV(IMA_ADPCM), 0, 0}, 0.1, 0.2},
        {{3000, 8000, 1, WAV(MS_ADPCM), 0, 0}, 0.1, 0.2},
        {{3000, 8000, 1, WAV(GSM610), 0, 0}, 0.1, 0.2},
        {{41, 48000, 1024, WAV(PCM_16), 0, 0}, 0.7, 2e-5},
        {{1, 11025, 1, WAV(PCM_16), 0, 0}, 0.7, 2e-5},
        {{0, 48000, 2, WAV(PCM_16), 0, 0}, 0, 0},
    };
    for (size_t index = 0; index < sizeof files / sizeof *files; index++) {
        write_tones("in.wav", files[index].info, files[index].amplitude);
        run("in.wav", "out.wav", true, files[index].info.frames ? "bit for bit" : " 0 frames");
        check_result("in.wav", "out.wav", files[index].tolerance);
    }
    assert_int_equal(count_files(), 2);
}

static void samples_that_do_not_fit_are_reported(void **state)
{
    (void)state;
    double samples[2000];
    for (int at = 0; at < 2000; at++)
        samples[at] = at / 500 % 2 ? 1 : -1;
    SF_INFO info = {.frames = 2000, .samplerate = 48000, .channels = 1, .format = WAV(PCM_16)};
    write_sound("in.wav", info, samples);
    run("in.wav", "out.wav", true, "clipped");
    check_result("in.wav", "out.wav", 4e-5);

    samples[10] = NAN;
    samples[20] = -INFINITY;
    info.format = WAV(FLOAT);
    write_sound("in.wav", info, samples);
    run("in.wav", "out.wav", true, "2 input samples");
    check_result("in.wav", "out.wav", 1e-5);
}

static void a_long_file_needs_little_memory(void **state)
{
    (void)state;
    enum {
        MEBIBYTES = 48,
        FRAMES = 1 << 17
    };
    static const double silence[FRAMES];
    if (command_length > 2)
        skip(); /* the emulators would be measured, and the host is the same program */
    SNDFILE *sound = sf_open("in.wav", SFM_WRITE, &(SF_INFO){0, 48000, 1, WAV(DOUBLE), 0, 0});
    for (int written = 0; written < MEBIBYTES; written++)
        assert_int_equal(sf_writef_double(sound, silence, FRAMES), FRAMES);
    sf_close(sound);
    run("in.wav", "out.wav", true, "6291456 frames");
    struct rusage usage;
    assert_int_equal(getrusage(RUSAGE_CHILDREN, &usage), 0);
    assert_in_range(usage.ru_maxrss, 1, MEBIBYTES * 1024 / 2);
}

static void the_default_is_a_real_recording(void **state)
{
    (void)state;
    run(NULL, NULL, true, "68545 frames, 1 channel, 48000 Hz");
    assert_non_null(strstr(printed, "p99.9"));
}

static void file_names_stay_text(void **state)
{
    (void)state;
    const char *input = "./-a \"b\" $(touch c) '%s' #: \xc3\xa9\xff\n.wav";
    char output[256] = {0};
    memset(output, '*', sizeof output - 1);
    write_plain(input);
    run(input, output, true, "bit for bit");
    check_result(input, output, 2e-5);
    assert_int_equal(count_files(), 2);
}

static void check_unchanged(const char *path, const struct stat *before)
{
    struct stat after;
    assert_int_equal(stat(path, &after), 0);
    assert_int_equal(after.st_ino, before->st_ino);
    assert_int_equal(after.st_size, before->st_size);
    assert_memory_equal(&after.st_mtim, &before->st_mtim, sizeof after.st_mtim);
}

static void bad_input_harms_no_file(void **state)
{
    (void)state;
    struct stat before;
    write_plain("good.wav");
    write_plain("cut.wav");
    assert_int_equal(truncate("cut.wav", 20), 0);
    close(creat("empty.wav", 0600));
    assert_int_equal(symlink("good.wav", "soft.wav"), 0);
    assert_int_equal(link("good.wav", "hard.wav"), 0);
    assert_int_equal(mkfifo("pipe", 0600), 0);
    assert_int_equal(stat("good.wav", &before), 0);

    run("absent.wav", "good.wav", false, "absent.wav: No such file");
    run("cut.wav", "good.wav", false, "cannot read");
    run("empty.wav", "good.wav", false, "cannot read");
    run(".", "good.wav", false, "cannot read");
    run("good.wav", "good.wav", false, "is the input");
    run("good.wav", "soft.wav", false, "is the input");
    run("good.wav", "hard.wav", false, "is the input");
    run("good.wav", "pipe", false, "not a regular file");
    run("good.wav", "absent/out.wav", false, "cannot write");
    run("--fast", NULL, false, "no option");
    check_unchanged("good.wav", &before);
    assert_int_equal(count_files(), 6);
}

static void an_interrupted_run_keeps_the_old_output(void **state)
{
    (void)state;
    struct stat before;
    char head[2000];
    write_plain("out.wav");
    assert_int_equal(stat("out.wav", &before), 0);
    int sound = open("out.wav", O_RDONLY);
    assert_int_equal(read(sound, head, sizeof head), sizeof head);
    close(sound);

    /* An input that stalls keeps the run from ending before the signal. */
    assert_int_equal(mkfifo("in.wav", 0600), 0);
    int stalled = open("in.wav", O_RDWR | O_CLOEXEC);
    assert_int_equal(write(stalled, head, sizeof head), sizeof head);
    pid_t process = start("in.wav", "out.wav");
    for (int tries = 0; count_files() < 3 && tries < 30000; tries++)
        usleep(1000);
    int files_under_way = count_files();
    kill(process, SIGTERM);
    finish(process, false, "");
    close(stalled);
    assert_int_equal(files_under_way, 3);
    check_unchanged("out.wav", &before);
    assert_int_equal(count_files(), 2);
}

static int enter_new_folder(void **state)
{
    (void)state;
    strcpy(folder, "/tmp/yoke-audio-XXXXXX");
    return !mkdtemp(folder) || chdir(folder) != 0;
}

static int remove_folder(void **state)
{
    (void)state;
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; (entry = readdir(listing));)
        unlinkat(dirfd(listing), entry->d_name, 0);
    closedir(listing);
    return rmdir(folder);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, enter_new_folder, remove_folder)

int main(int argc, char **argv)
{
    command = argv + 1;
    command_length = argc - 1;
    const struct CMUnitTest tests[] = {
        TEST(a_long_file_needs_little_memory),
        TEST(every_format_keeps_its_shape),
        TEST(samples_that_do_not_fit_are_reported),
        TEST(the_default_is_a_real_recording),
        TEST(file_names_stay_text),
        TEST(bad_input_harms_no_file),
        TEST(an_interrupted_run_keeps_the_old_output),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
