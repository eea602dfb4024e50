package dev.spar.adapters.parquet;

import dev.spar.core.data.Column;
import dev.spar.core.data.Shape;
import java.time.ZoneId;
import java.util.List;
import org.apache.parquet.format.SchemaElement;

/**
 * A field of a file's schema, as SPL sees it: a scalar, a record or a sequence. In each, {@code
 * defined} is the definition level from which it is not null.
 */
sealed interface Node {
  /** The stored columns below it, in the file's order. */
  List<Leaf> leaves();

  /** No values, in a column that knows their type if that is a scalar one. */
  default Column none(ZoneId zone) {
    return this instanceof Leaf leaf
        ? new PlainDecoder(leaf.element(), zone).none()
        : Column.empty();
  }

  /**
   * @param column its place among the file's column chunks
   * @param repeated how many sequences it lies in
   */
  record Leaf(SchemaElement element, int column, int defined, int repeated) implements Node {
    @Override
    public List<Leaf> leaves() {
      return List.of(this);
    }
  }

  record Struct(Shape shape, List<Node> fields, int defined) implements Node {
    @Override
    public List<Leaf> leaves() {
      return fields.stream().flatMap(field -> field.leaves().stream()).toList();
    }
  }

  /** Values of any type, stored as a struct of their encoded and their shredded parts. */
  record Variant(Struct parts) implements Node {
    @Override
    public List<Leaf> leaves() {
      return parts.leaves();
    }
  }

  /** A list; or a map, whose members are records of a key and a value. */
  record Sequence(Node member, int defined, int repeated) implements Node {
    @Override
    public List<Leaf> leaves() {
      return member.leaves();
    }
  }
}
