/**
 * What Spar writes must read back equal: seeded tables through each format, driver and database.
 */
package dev.spar.it.roundtrip;
