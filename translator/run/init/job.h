/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What stap tells spile-init, in a file of the initramfs. */
#ifndef SPILE_RUN_INIT_JOB_H
#define SPILE_RUN_INIT_JOB_H

/* Each entry is a field's letter, a value and a NUL. Those of one field are in order. */
#define JOB_FILE "job"

enum job_field {
	JOB_MODULE = 'm',  /* a file to load */
	JOB_FOLDER = 'f',  /* where the writable share goes, and the command runs */
	JOB_SCRATCH = 's', /* a folder to make writable in the guest's memory */
	JOB_SYSROOT = 'r',
	JOB_VARIABLE = 'v',
	JOB_ARGUMENT = 'a',
};

/* With a sysroot, all of the host's files are also here. */
#define JOB_HOST_ROOT "/.host"

#define JOB_ROOT_TAG "root"
#define JOB_WORK_TAG "work"

#endif
