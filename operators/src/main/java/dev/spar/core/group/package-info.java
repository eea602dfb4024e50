/**
 * The steps that put members into groups: to summarise them ({@link dev.spar.core.group.Groups}) or
 * to keep them ({@link dev.spar.core.group.Group}). No group is an object until a script holds it,
 * and no result depends on the number of threads.
 */
@NullMarked
package dev.spar.core.group;

import org.jspecify.annotations.NullMarked;
