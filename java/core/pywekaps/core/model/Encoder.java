package pywekaps.core.model;

import pywekaps.core.table.Table;

/** Turns a table of one row into the features that come next. */
interface Encoder {
  Table encode(Table row) throws Exception;
}
