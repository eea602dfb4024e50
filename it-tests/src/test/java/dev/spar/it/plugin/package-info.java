/** An example of a plug-in, as docs/extending.md shows it. */
package dev.spar.it.plugin;
