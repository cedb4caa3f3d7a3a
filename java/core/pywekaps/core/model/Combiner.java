package pywekaps.core.model;

import pywekaps.core.table.Table;

/** Asks its members about a table of one row. */
interface Combiner {
  Scores combine(Table row) throws Exception;
}
