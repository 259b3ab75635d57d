/* What a chip's vendor supplies: a remoteproc platform driver, and a UIO device for the shared memory. */
#include <linux/delay.h>
#include <linux/interrupt.h>
#include <linux/module.h>
#include <linux/pci.h>
#include <linux/platform_device.h>
#include <linux/remoteproc.h>
#include <linux/serial_reg.h>
#include <linux/uio_driver.h>

#include "chip.h"
#include "remoteproc/remoteproc_internal.h"

#define MAILBOX 0x2F8
#define MAILBOX_INTERRUPT 3
#define POWER 0x3E8
#define CORE_RAM_BAR 2

extern struct platform_driver *remoteproc_virtio_driver;

static char __iomem *core_ram;
static size_t core_ram_bytes;

static struct uio_info shared = {
    .name = "yoke",
    .version = "1",
    .mem = {{.name = "yoke", .memtype = UIO_MEM_PHYS, .addr = CHIP_SHARED, .size = CHIP_SHARED_BYTES}},
};

static int switch_power(char order)
{
    outb(order, POWER + UART_TX);
    while (!(inb(POWER + UART_LSR) & UART_LSR_DR))
        msleep(1);
    return inb(POWER + UART_RX) == order ? 0 : -EIO;
}

static int start(struct rproc *core)
{
    return core->bootaddr == CHIP_CORE_RAM ? switch_power('1') : -EINVAL;
}

static int stop(struct rproc *core)
{
    return switch_power('0');
}

/* A byte that still waits is as good as a new one. */
static void kick(struct rproc *core, int ring)
{
    if (inb(MAILBOX + UART_LSR) & UART_LSR_THRE)
        outb(ring, MAILBOX + UART_TX);
}

static void *da_to_va(struct rproc *core, u64 address, size_t size, bool *is_device)
{
    u64 offset = address - CHIP_CORE_RAM;
    return offset < core_ram_bytes && size <= core_ram_bytes - offset ? (void __force *)core_ram + offset
                                                                      : NULL;
}

static irqreturn_t take_mail(int interrupt, void *core)
{
    while (inb(MAILBOX + UART_LSR) & UART_LSR_DR) {
        if (inb(MAILBOX + UART_RX) == CHIP_CRASHED)
            rproc_report_crash(core, RPROC_FATAL_ERROR);
    }
    return IRQ_WAKE_THREAD;
}

static irqreturn_t serve_rings(int interrupt, void *core)
{
    rproc_vq_interrupt(core, 0);
    rproc_vq_interrupt(core, 1);
    return IRQ_HANDLED;
}

static int probe(struct pci_dev *device, const struct pci_device_id *id)
{
    static const struct rproc_ops operations = {
        .start = start, .stop = stop, .kick = kick, .da_to_va = da_to_va};
    int result = pcim_enable_device(device);
    if (result)
        return result;
    core_ram_bytes = pci_resource_len(device, CORE_RAM_BAR);
    core_ram = pcim_iomap(device, CORE_RAM_BAR, 0);
    struct rproc *core = devm_rproc_alloc(&device->dev, "rv32", &operations, "firmware", 0);
    if (!core_ram || !core)
        return -ENOMEM;
    core->auto_boot = false;
    result = devm_request_threaded_irq(&device->dev, MAILBOX_INTERRUPT, take_mail, serve_rings, 0, "mailbox",
                                       core);
    outb(UART_MCR_OUT2, MAILBOX + UART_MCR);
    outb(UART_IER_RDI, MAILBOX + UART_IER);
    if (!result)
        result = devm_uio_register_device(&device->dev, &shared);
    return result ? result : devm_rproc_add(&device->dev, core);
}

static int __init begin(void)
{
    static const struct pci_device_id ids[] = {{PCI_DEVICE(0x1AF4, 0x1110)}, {0}};
    static struct pci_driver driver = {.name = "chip", .id_table = ids, .probe = probe};
    int result = platform_driver_register(remoteproc_virtio_driver);
    return result ? result : pci_register_driver(&driver);
}
module_init(begin);

MODULE_LICENSE("GPL");
