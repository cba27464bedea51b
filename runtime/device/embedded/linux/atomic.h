/* SPDX-License-Identifier: MIT */
#ifndef HALTER_STANDIN_ATOMIC_H
#define HALTER_STANDIN_ATOMIC_H

#define READ_ONCE(variable) __atomic_load_n(&(variable), __ATOMIC_RELAXED)
#define WRITE_ONCE(variable, value) __atomic_store_n(&(variable), value, __ATOMIC_RELAXED)
#define smp_store_release(pointer, value) __atomic_store_n(pointer, value, __ATOMIC_RELEASE)
#define cmpxchg(pointer, old, value) __sync_val_compare_and_swap(pointer, old, value)

#endif
