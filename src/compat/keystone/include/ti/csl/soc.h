/* The C6678's addresses and events, as far as they are modelled. */
#ifndef YOKE_KEYSTONE_SOC_H
#define YOKE_KEYSTONE_SOC_H

#define CSL_CGEM0_5_REG_BASE_ADDRESS_REGS 0x01800000
#define CSL_BOOT_CFG_REGS 0x02620000
#define CSL_SEMAPHORE_REGS 0x02640000

#define CSL_GEM_SEMERRN 15
#define CSL_GEM_SEMINTN 16
#define CSL_GEM_IPC_LOCAL 91

#endif
