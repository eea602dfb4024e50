package dev.spar.adapters.parquet;

import dev.spar.adapters.binary.FileBytes;
import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Lists;
import dev.spar.core.data.Pool;
import dev.spar.core.data.Store;
import dev.spar.core.data.Type;
import dev.spar.core.exec.Execution;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Builds a field's records and sequences from the levels of its stored columns. */
final class Assembler {
  private final Map<Integer, Entries> columns;
  private final FileBytes file;

  /** The entries of each stored column, by its number, for the same rows. */
  Assembler(Map<Integer, Entries> columns, FileBytes file) {
    this.columns = columns;
    this.file = file;
  }

  /**
   * @param owner the run that owns the new records, unless they are members of sequences
   */
  Column field(Node node, int rows, Execution owner) {
    return sized(build(node, 0, 0, owner), rows);
  }

  /** A value for each member of the sequences around it, or else for each row. */
  private Column build(Node node, int defined, int repeated, @Nullable Execution owner) {
    if (node instanceof Node.Variant variant) {
      return VariantDecoder.decode(build(variant.parts(), defined, repeated, null), file);
    }
    Entries entries = Objects.requireNonNull(columns.get(node.leaves().get(0).column()));
    if (node instanceof Node.Leaf && repeated == 0) {
      return entries.values();
    }
    int[] starts = starts(entries, defined, repeated);
    if (node instanceof Node.Struct struct) {
      Column[] fields = new Column[struct.fields().size()];
      Arrays.setAll(
          fields,
          i -> sized(build(struct.fields().get(i), defined, repeated, owner), starts.length));
      Store records = new Store(struct.shape(), fields, starts.length).ownedBy(owner);
      return unlessNull(records, entries, starts, struct.defined());
    }
    if (node instanceof Node.Sequence sequence) {
      return unlessNull(lists(sequence, entries, starts), entries, starts, sequence.defined());
    }
    return entries.values().gather(starts);
  }

  /** The entries at which a member of a sequence at these levels starts. */
  private static int[] starts(Entries entries, int defined, int repeated) {
    Ints starts = new Ints(entries.size());
    for (int i = 0; i < entries.size(); i++) {
      if (entries.repetitions().at(i) <= repeated && entries.definitions().at(i) >= defined) {
        starts.add(i);
      }
    }
    return starts.toArray();
  }

  private Lists lists(Node.Sequence sequence, Entries entries, int[] starts) {
    int[] members = starts(entries, sequence.defined() + 1, sequence.repeated());
    int[] offsets = new int[starts.length + 1];
    int member = 0;
    for (int list = 0; list < starts.length; list++) {
      while (member < members.length && members[member] < starts[list]) {
        member++;
      }
      offsets[list] = member;
    }
    offsets[starts.length] = members.length;
    Column items =
        sized(
            build(sequence.member(), sequence.defined() + 1, sequence.repeated(), null),
            members.length);
    boolean tables = items.store() != null && !items.mayHold(Type.NULL);
    return new Lists(items, offsets, starts.length, tables);
  }

  private static Column unlessNull(Pool pool, Entries entries, int[] starts, int defined) {
    int[] codes = new int[starts.length];
    int signs = 0;
    for (int i = 0; i < codes.length; i++) {
      codes[i] = entries.definitions().at(starts[i]) >= defined ? i : -1;
      signs |= codes[i];
    }
    return signs < 0 ? new CodedColumn(pool, codes, codes.length, true) : CodedColumn.allOf(pool);
  }

  private Column sized(Column values, int size) {
    if (values.size() != size) {
      throw file.damaged("the parts of a nested column do not match");
    }
    return values;
  }
}
