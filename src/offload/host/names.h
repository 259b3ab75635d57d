/* The supervisor's code that the offload library links, under names that cannot meet a program's own. Every
 * source of the library gets this first. */
#ifndef YOKE_OFFLOAD_HOST_NAMES_H
#define YOKE_OFFLOAD_HOST_NAMES_H

#define child_busy_thread yoke_child_busy_thread
#define child_check_cpu yoke_child_check_cpu
#define child_is_busy yoke_child_is_busy
#define child_reap yoke_child_reap
#define child_is_on_path yoke_child_is_on_path
#define child_leave_stopped yoke_child_leave_stopped
#define child_release yoke_child_release
#define child_shares_terminal yoke_child_shares_terminal
#define child_signal yoke_child_signal
#define child_start yoke_child_start
#define gdb_halt yoke_gdb_halt
#define gdb_read yoke_gdb_read
#define gdb_registers yoke_gdb_registers
#define gdb_start yoke_gdb_start
#define gdb_write yoke_gdb_write
#define image_add_segment yoke_image_add_segment
#define image_allocate yoke_image_allocate
#define image_check_embeddable yoke_image_check_embeddable
#define image_check_runnable yoke_image_check_runnable
#define image_close yoke_image_close
#define image_ameba yoke_image_ameba
#define image_coff yoke_image_coff
#define image_copy_file yoke_image_copy_file
#define image_damaged yoke_image_damaged
#define image_elf yoke_image_elf
#define image_embedded_size yoke_image_embedded_size
#define image_find_links yoke_image_find_links
#define image_open yoke_image_open
#define image_open_for yoke_image_open_for
#define image_parse yoke_image_parse
#define image_section yoke_image_section
#define image_symbol yoke_image_symbol
#define machine_check_emulator yoke_machine_check_emulator
#define machine_for yoke_machine_for
#define machine_launch yoke_machine_launch
#define problem_set yoke_problem_set
#define process_find_mappings yoke_process_find_mappings
#define spelling_hint yoke_spelling_hint
#define spelling_offer yoke_spelling_offer
#define target_name yoke_target_name
#define target_parse yoke_target_parse

#endif
