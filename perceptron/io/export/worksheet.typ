// Lays out the sheets that worksheet_pdf.py passes as JSON. Strings from the data are shown, never evaluated.

#set document(date: none, title: "Worksheets")
#set text(font: json(bytes(sys.inputs.fonts)), size: 9pt)
#set par(leading: 0.55em, spacing: 0.9em)
#show heading.where(level: 1): set text(size: 15pt)
#show heading.where(level: 2): set text(size: 10.5pt)
#show raw: set text(font: "DejaVu Sans Mono", size: 8.5pt)

#let render-spans(spans) = for (content, is-code) in spans { if is-code { raw(content) } else { content } }

// Blank columns share the spare width, and their rows are tall enough to write in.
#let render-table(data) = {
  let is-blank(column) = data.rows.len() > 0 and data.rows.all(row => row.at(column) == "")
  let columns = data.widths.enumerate().map(((column, width)) => if is-blank(column) { width * 1fr } else { auto })
  let has-blanks = columns.any(column => column != auto)
  // A zero-width space lets a heading such as w(x1→h1) wrap.
  let headings = data.header.map(name => name.replace("→", "\u{200b}→").replace("(", "\u{200b}("))
  set text(size: 8pt)
  block(breakable: data.rows.len() > 14, table(
    columns: columns,
    align: horizon + if data.numeric { right } else { left },
    inset: (_, row) => (x: 4pt, y: if has-blanks and row > 0 { 8pt } else { 4pt }),
    stroke: 0.4pt + luma(110),
    fill: (_, row) => if row == 0 { luma(235) },
    table.header(..headings.map(name => text(size: 7pt, weight: "bold", name))),
    ..data.rows.flatten(),
  ))
}

// The markers differ in shape or fill, so they survive a black-and-white printer.
#let render-marker(label) = {
  let style = (stroke: 0.9pt + black, fill: if calc.odd(label) { black } else { none })
  let shape = calc.quo(label, 2)
  box(width: 8pt, height: 8pt, align(center + horizon, if shape == 0 {
    circle(radius: if calc.odd(label) { 2.6pt } else { 3.8pt }, ..style)
  } else if shape == 1 {
    square(size: 6.5pt, ..style)
  } else if shape == 2 {
    polygon((0pt, 7pt), (4pt, 0pt), (8pt, 7pt), ..style)
  } else {
    polygon((0pt, 4pt), (4pt, 0pt), (8pt, 4pt), (4pt, 8pt), ..style)
  }))
}

#let render-axes(data) = block(breakable: false, {
  let size = 85mm
  let choose-stroke(tick) = if tick == "0" { 0.9pt + black } else { 0.4pt + luma(150) }
  heading(level: 2, "Grid")
  par(data.instruction)
  pad(left: 20mm, bottom: 11mm, top: 3mm, box(width: size, height: size, {
    let draw-vertical(x, stroke) = place(line(start: (x, 0pt), end: (x, size), stroke: stroke))
    let draw-horizontal(y, stroke) = place(line(start: (0pt, y), end: (size, y), stroke: stroke))
    for (ticks, draw) in ((data.x_ticks, draw-vertical), (data.y_ticks, draw-horizontal)) {
      let line-count = 5 * (ticks.len() - 1)
      for index in range(line-count) { draw(size * index / line-count, 0.2pt + luma(215)) }
    }
    for (index, tick) in data.x_ticks.enumerate() {
      let x = size * index / (data.x_ticks.len() - 1)
      draw-vertical(x, choose-stroke(tick))
      place(dx: x - 10mm, dy: size + 4pt, box(width: 20mm, align(center, text(size: 7pt, tick))))
    }
    for (index, tick) in data.y_ticks.rev().enumerate() {
      let y = size * index / (data.y_ticks.len() - 1)
      draw-horizontal(y, choose-stroke(tick))
      place(dx: -21.5mm, dy: y - 2.5pt, box(width: 20mm, align(right, text(size: 7pt, tick))))
    }
    for (x, y, label) in data.points {
      place(dx: size * x - 4pt, dy: size * (1 - y) - 4pt, render-marker(label))
    }
    place(dy: size + 16pt, box(width: size, align(center, data.x_name)))
    place(dx: -17mm, rotate(-90deg, reflow: true, box(width: size, align(center, data.y_name))))
    place(dx: size + 6mm, grid(
      columns: (auto, 50mm), gutter: 6pt, align: horizon,
      ..data.class_labels.enumerate().map(((label, name)) => (render-marker(label), "target " + name)).flatten(),
    ))
  }))
})

#for sheet in json(bytes(sys.inputs.sheets)) {
  page(
    paper: "a4",
    // These margins also fit US Letter.
    margin: (x: 16mm, y: 18mm),
    footer: context text(size: 7pt, fill: luma(90), grid(columns: (1fr, auto), sheet.footer, counter(page).display())),
    {
      counter(page).update(1)
      for data in sheet.blocks {
        if data.kind == "heading" {
          heading(level: data.level, bookmarked: false, data.text)
        } else if data.kind == "paragraph" {
          block(sticky: true, render-spans(data.spans))
        } else if data.kind == "list" {
          list(..data.items.map(render-spans))
        } else if data.kind == "table" {
          render-table(data)
        } else {
          v(14mm) // room to answer the questions above
          render-axes(data)
        }
      }
    },
  )
}
