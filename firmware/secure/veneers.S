/* Where the veneers of services.h lie. Secure is linked with this object as --in-implib, which pins
 * them there, and the application links it to find them. So an application built at any time runs
 * on a Secure built at any other. The board defines JK_VENEER_BASE; new entries go last. */

.macro veneer index, name
    .global \name
    .type \name, %function
    .set \name, JK_VENEER_BASE + 8 * \index + 1
    .size \name, 8
.endm

    veneer 0, jk_secure_report
    veneer 1, jk_secure_read
    veneer 2, jk_secure_begin
    veneer 3, jk_secure_write
    veneer 4, jk_secure_finish
    veneer 5, jk_secure_conclude
