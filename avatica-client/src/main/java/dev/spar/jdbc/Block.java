package dev.spar.jdbc;

import java.util.List;

/**
 * A run of a result's rows.
 *
 * @param last whether it is known that no more follow
 */
public record Block(int rows, List<Vector> columns, boolean last) {
  public static final Block END = new Block(0, List.of(), true);
}
