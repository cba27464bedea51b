/* SPDX-License-Identifier: MIT */
#ifndef HALTER_STANDIN_MODULEPARAM_H
#define HALTER_STANDIN_MODULEPARAM_H

/* The embedded device keeps the defaults. */
#define module_param(name, type, mode) _Static_assert(sizeof(name), #name)
#define MODULE_PARM_DESC(name, text) _Static_assert(sizeof(text), #name)

#endif
