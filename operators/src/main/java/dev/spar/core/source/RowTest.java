package dev.spar.core.source;

import dev.spar.core.data.Seq;
import java.util.Set;

/** A pure test of one row at a time, which a source can run before it decodes the other fields. */
public interface RowTest {
  /** The fields that it reads. */
  Set<String> fields();

  /** The ascending places of the rows that pass, in a table that has at least those fields. */
  int[] passing(Seq table);
}
